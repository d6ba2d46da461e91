/* What real programs rely on, and some drivers get wrong. Each part can be built alone, so that it fails alone. */

#ifdef WITH_INCLUDE
#include "opencl-setup-test.h"

__kernel void included(__global uint *words)
{
    words[get_global_id(0)] = from_header(words[get_global_id(0)]);
}
#endif

#ifdef WITH_HALVES
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
/* The numbers are whole and below 2048, so that every rounding mode gives the same result. */
__kernel void halves(__global uint *words)
{
    const uint word = words[get_global_id(0)];
    const half x = (half)(word & 31);
    const half y = (half)(word >> 5 & 31);
    words[get_global_id(0)] = (uint)(x * y + x);
}
#endif
