/* The functional tests' kernels. src/probe/expected.h has what each must compute. */

/* It has no bounds check, so a runtime that rounds the length up overwrites the guard words. */
__kernel void integers(__global uint *words, uint guard)
{
    const uint a = words[guard + get_global_id(0)];
    const uint b = (a >> 19) + 3;
    const int negative = -(int)(a >> 1);
    words[guard + get_global_id(0)] = (a / b + a % b) ^ (mul_hi(a, 0x9E3779B1u) + rotate(a, b & 31) + clz(b)) ^
                                      (uint)(negative / (int)b) * (uint)(negative >> (b & 15));
}

/* Running sums within each work-group, handed out in reverse. */
__kernel void running_sums(__global uint *words, __local uint *shared)
{
    const uint item = (uint)get_local_id(0);
    const uint size = (uint)get_local_size(0);
    shared[item] = words[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint distance = 1; distance < size; distance *= 2) {
        const uint earlier = item >= distance ? shared[item - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        shared[item] += earlier;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    words[get_global_id(0)] = shared[size - 1 - item];
}

#ifdef WITH_ATOMICS
/* The totals are the next ticket, the sum and the largest word, and then how often each ticket was drawn. */
__kernel void atomics(__global const uint *words, __global uint *totals, __local uint *group_sum)
{
    const uint word = words[get_global_id(0)];
    if (get_local_id(0) == 0)
        *group_sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(group_sum, word);
    atomic_max(&totals[2], word);
    atomic_add(&totals[3 + min(atomic_inc(&totals[0]), (uint)get_global_size(0))], 1u);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(&totals[1], *group_sum);
}
#endif

#define ARITHMETIC(Real)                                 \
    const size_t id = get_global_id(0);                  \
    const size_t count = get_global_size(0);             \
    const Real x = operands[id];                         \
    const Real y = operands[count + id];                 \
    results[id] = x + y;                                 \
    results[count + id] = x * y;                         \
    results[2 * count + id] = x / y;                     \
    results[3 * count + id] = sqrt(x)

__kernel void floats(__global const float *operands, __global float *results)
{
    ARITHMETIC(float);
    results[4 * count + id] = exp(x);
    results[5 * count + id] = log(x);
    results[6 * count + id] = sin(x);
    results[7 * count + id] = cos(x);
    results[8 * count + id] = pow(x, y);
}

#ifdef WITH_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__kernel void doubles(__global const double *operands, __global double *results)
{
    ARITHMETIC(double);
}
#endif

#ifdef WITH_IMAGES
__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* Turns the image by half a turn, and reverses each pixel's channels. */
__kernel void turn_image(__read_only image2d_t from, __write_only image2d_t to)
{
    const int id = (int)get_global_id(0);
    const int2 size = get_image_dim(from);
    const int2 place = (int2)(id % size.x, id / size.x);
    write_imageui(to, size - 1 - place, read_imageui(from, nearest, place).wzyx);
}
#endif

__kernel void picture(__global uint *pixels, int side)
{
    const int id = (int)get_global_id(0);
    pixels[id] = julia_pixel(id % side, id / side, side);
}
