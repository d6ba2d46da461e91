/* The mock runtime's kernels. They lean on what the probe expects, which only the real runtimes can prove right. */
#include "../../data/kernels/julia.cl"
#include "../../src/probe/accuracy.h"
#include "../../src/probe/expected.h"

#include <string.h>

/* Only the probe runs the kernel that needs these, and it has them. */
#ifndef _WIN32
#pragma weak sqrt
#pragma weak exp
#pragma weak log
#pragma weak sin
#pragma weak cos
#pragma weak pow
#endif

typedef struct {
    uint32_t *buffers[2];
    uint32_t numbers[8]; /* by the argument's index */
    uint32_t count;
    uint32_t group;
    uint32_t lanes;
    uint32_t reads;
} Launch;

static uint32_t sum_memory(const Launch *launch, uint32_t id)
{
    const size_t first = (size_t)(id / launch->group) * launch->group * launch->reads + id % launch->group;
    uint32_t sum = 0;
    for (size_t i = 0; i < (size_t)launch->reads * launch->lanes; i++)
        sum += launch->buffers[0][(first + i / launch->lanes * launch->group) * launch->lanes + i % launch->lanes];
    return sum;
}

#define EACH_ITEM for (uint32_t id = 0; id < launch->count; id++)

/* Returns the buffer that holds the result. */
static uint32_t *run_in_place(const char *name, const Launch *launch)
{
    uint32_t *words = launch->buffers[0];
    const int number = (int)launch->numbers[1];
    if (strcmp(name, "integers") == 0) {
        EACH_ITEM words[number + id] = probe_expect_integer(words[number + id]);
    } else if (strcmp(name, "included") == 0) {
        EACH_ITEM words[id] = probe_expect_included(words[id]);
    } else if (strcmp(name, "halves") == 0) {
        EACH_ITEM words[id] = probe_expect_half(words[id]);
    } else if (strcmp(name, "picture") == 0) {
        EACH_ITEM words[id] = julia_pixel((int)id % number, (int)id / number, number);
    } else if (strcmp(name, "running_sums") == 0) {
        static uint32_t copy[1 << 16];
        probe_expect_running_sums(memcpy(copy, words, launch->count * sizeof *words), words, launch->count,
                                  launch->group);
    } else {
        for (uint32_t i = 0; i < 4 * launch->count; i++)
            words[i] = i * 0x9E3779B1U;
    }
    return words;
}

static uint32_t *run_kernel(const char *name, const Launch *launch)
{
    const uint32_t *input = launch->buffers[0];
    uint32_t *output = launch->buffers[1];
    const float *operands = (const float *)input;
    float *results = (float *)output;
    if (strcmp(name, "mix_words") == 0) {
        EACH_ITEM output[id] = probe_expect_mix(input[id], id);
    } else if (strcmp(name, "atomics") == 0) {
        probe_expect_atomics(input, output, launch->count);
    } else if (strcmp(name, "floats") == 0) {
        for (int operation = 0; operation < PROBE_FLOAT_OPERATIONS; operation++)
            EACH_ITEM *results++ = (float)probe_expect_real(operation, operands[id], operands[launch->count + id]);
    } else if (strcmp(name, "multiply_add") == 0) {
        EACH_ITEM results[id] = probe_expect_multiply_add(operands[id % launch->group], launch->numbers[4]);
    } else if (strcmp(name, "sum_memory") == 0) {
        EACH_ITEM output[id] = sum_memory(launch, id);
    } else {
        return run_in_place(name, launch);
    }
    return output;
}
