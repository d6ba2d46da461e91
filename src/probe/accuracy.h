/* The floating-point operations that are tested, in the order of the kernels' results. */
#pragma once

#include <math.h>

// clang-format off
/* Each with the error in ULP that the OpenCL C specification allows a float, in the full and the embedded profile. The
 * embedded one may round toward zero. */
#define PROBE_OPERATIONS(X) \
    X(x + y, 0.5, 1) X(x * y, 0.5, 1) X(x / y, 2.5, 3) X(sqrt(x), 3, 4) X(exp(x), 3, 4) X(log(x), 3, 4) \
    X(sin(x), 4, 4) X(cos(x), 4, 4) X(pow(x, y), 16, 16)
// clang-format on

enum {
    PROBE_FLOAT_OPERATIONS = 9,
    PROBE_DOUBLE_OPERATIONS = 4, /* those that must be correctly rounded */
};

static inline double probe_expect_real(int operation, double x, double y)
{
#define X(expression, full, embedded) \
    if (operation-- == 0)             \
        return (expression);
    PROBE_OPERATIONS(X)
#undef X
    return NAN;
}
