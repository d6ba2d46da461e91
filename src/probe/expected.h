/* What the kernels in data/kernels must compute, in plain C. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    PROBE_CHAINS = 8,           /* in multiply_add */
    PROBE_PAIRS_PER_ROUND = 32, /* in each of its chains */
};

static inline uint32_t probe_expect_mix(uint32_t input, uint32_t id)
{
    const uint32_t word = (input ^ id) * 0x9E3779B1U;
    return (word ^ word >> 15) * 0x85EBCA6BU + id;
}

static inline uint32_t probe_expect_integer(uint32_t a)
{
    const uint32_t b = (a >> 19) + 3;
    const int32_t negative = -(int32_t)(a >> 1);
    const uint32_t high = (uint32_t)((uint64_t)a * 0x9E3779B1U >> 32);
    const uint32_t rotated = a << (b & 31) | a >> (-b & 31);
    return (a / b + a % b) ^ (high + rotated + (uint32_t)__builtin_clz(b)) ^
           (uint32_t)(negative / (int32_t)b) * (uint32_t)(negative >> (b & 15));
}

#define PROBE_HEADER_TEXT \
    "uint from_header(uint word);\nuint from_header(uint word) { return word * 0x2545F491u + 1; }\n"

static inline uint32_t probe_expect_included(uint32_t word)
{
    return word * 0x2545F491U + 1;
}

static inline uint32_t probe_expect_half(uint32_t word)
{
    return (word & 31) * (word >> 5 & 31) + (word & 31);
}

/* `count` is a multiple of `group`. */
static inline void probe_expect_running_sums(const uint32_t *words, uint32_t *sums, size_t count, size_t group)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (i % group ? sum : 0) + words[i];
        sums[i / group * group + group - 1 - i % group] = sum;
    }
}

/* `totals` starts as zeros, and has three more words than `count`. */
static inline void probe_expect_atomics(const uint32_t *words, uint32_t *totals, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        totals[3 + totals[0]++] = 1;
        totals[1] += words[i];
        totals[2] = words[i] > totals[2] ? words[i] : totals[2];
    }
}

static inline float probe_expect_multiply_add(float start, uint32_t rounds)
{
    float sum = 0;
    for (int chain = 0; chain < PROBE_CHAINS; chain++)
        sum += start + (float)chain + 1.5F * PROBE_PAIRS_PER_ROUND * (float)rounds;
    return sum;
}

/* Each work-item reads `reads` vectors of `lanes` words. */
static inline uint32_t probe_expect_memory_sum(uint32_t id, uint32_t group, uint32_t reads, uint32_t lanes)
{
    const uint32_t first = id / group * group * reads + id % group;
    const uint32_t places = reads * first + group * (reads * (reads - 1) / 2);
    return (lanes * lanes * places + reads * (lanes * (lanes - 1) / 2)) * 0x9E3779B1U;
}
