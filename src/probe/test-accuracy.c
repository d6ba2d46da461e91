/* Floating point, held to the specification's limits. */
#include "probe/tests.h"

#include "probe/accuracy.h"

#include <float.h>

enum {
    SAMPLES = 1021,
    OPERANDS = 2 * SAMPLES,
};

static const struct {
    const char *text;
    double limits[2];
} operations[PROBE_FLOAT_OPERATIONS] = {
#define X(expression, full, embedded) {#expression, {full, embedded}},
    PROBE_OPERATIONS(X)
#undef X
};

/* From 1/16 to 16, where no result overflows or is subnormal, which devices may treat as they like. */
static void choose_operands(double operands[OPERANDS])
{
    cl_uint words[OPERANDS];
    probe_scatter(words, OPERANDS, 10);
    for (int i = 0; i < OPERANDS; i++)
        operands[i] = ldexp(1 + words[i] / (double)CL_UINT_MAX, (int)(words[i] % 8) - 4);
}

static void judge(ProbeSession *session, int operation, double x, double y, double result, int digits, double limit)
{
    const double expected = probe_expect_real(operation, x, y);
    int exponent = 0;
    frexp(expected, &exponent);
    const double error = fabs(result - expected) / ldexp(1, exponent - digits);
    if (isnan(error) || error > limit)
        probe_refute(session, "%s = %.17g ≠ %.17g (%.3g ULP > %g; x = %.17g, y = %.17g)", operations[operation].text,
                     result, expected, error, limit, x, y);
}

static void compute(ProbeSession *session, const char *kernel, const void *operands, size_t operand_size, void *results,
                    size_t result_size)
{
    probe_use_kernel(session, kernel);
    probe_add_buffer(session, operands, operand_size);
    cl_mem buffer = probe_add_buffer(session, results, result_size);
    probe_launch(session, SAMPLES, 0);
    probe_read(session, buffer, results, result_size);
}

void probe_test_floats(ProbeSession *session)
{
    const bool embedded = probe_device_says(session->device, CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
    double exact[OPERANDS];
    float operands[OPERANDS];
    float results[PROBE_FLOAT_OPERATIONS][SAMPLES] = {0};
    choose_operands(exact);
    for (int i = 0; i < OPERANDS; i++)
        operands[i] = (float)exact[i];
    compute(session, "floats", operands, sizeof operands, results, sizeof results);
    for (int i = 0; i < SAMPLES; i++) {
        for (int operation = 0; operation < PROBE_FLOAT_OPERATIONS; operation++)
            judge(session, operation, operands[i], operands[SAMPLES + i], results[operation][i], FLT_MANT_DIG,
                  operations[operation].limits[embedded]);
    }
}

void probe_test_doubles(ProbeSession *session)
{
    double operands[OPERANDS];
    double results[PROBE_DOUBLE_OPERATIONS][SAMPLES] = {0};
    choose_operands(operands);
    compute(session, "doubles", operands, sizeof operands, results, sizeof results);
    for (int i = 0; i < SAMPLES; i++) {
        for (int operation = 0; operation < PROBE_DOUBLE_OPERATIONS; operation++)
            judge(session, operation, operands[i], operands[SAMPLES + i], results[operation][i], DBL_MANT_DIG, 0);
    }
}
