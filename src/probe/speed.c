/* Peak FP32 and memory bandwidth. The work starts tiny and grows only while a launch stays short, so that no device,
 * however slow, meets its display's watchdog. */
#include "probe/tests.h"

#include "formats/probe-protocol.h"
#include "generated/speed.cl.h"
#include "probe/channel.h"
#include "probe/expected.h"
#include "probe/system.h"

#include <stdio.h>
#include <stdlib.h>

/* In seconds. */
#define LONG_LAUNCH 0.01 /* the work grows no further */
#define BATCH_TIME 0.01  /* launches are timed together, so that waiting for them costs next to nothing */
#define SAMPLING_TIME 0.2

enum {
    LARGEST_GROUP = 256,
    WIDEST_VECTOR = 16,
    GROUPS_PER_UNIT = 64,
    MOST_ROUNDS = 8192, /* the sums stay exact */
    LARGEST_BATCH = 64,
    FEWEST_SAMPLES = 3,
};

typedef struct {
    size_t compute_group;
    size_t memory_group;
    cl_uint lanes; /* the words in one read */
    cl_uint reads; /* by each work-item */
} Tuning;

/* A CPU runs a group's work-items in turn, so its prefetcher sees as many streams as there are reads. */
static const Tuning cpu_tuning = {16, 128, 16, 8};
static const Tuning gpu_tuning = {LARGEST_GROUP, LARGEST_GROUP, 4, 256};

/* Beyond the caches, yet little of the memory that other programs need. */
#define OWN_MEMORY ((cl_ulong)2 << 30)
#define SHARED_MEMORY ((cl_ulong)512 << 20)
#define SHARE_OF_MEMORY 8

static size_t least(cl_ulong first, cl_ulong second)
{
    return (size_t)(first < second ? first : second);
}

static bool is_cpu(const ProbeSession *session)
{
    return probe_device_number(session->device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
}

static const Tuning *tuning_for(const ProbeSession *session)
{
    return is_cpu(session) ? &cpu_tuning : &gpu_tuning;
}

/* The seconds for one of that many launches. */
static double time_launches(ProbeSession *session, size_t count, size_t group, int launches)
{
    const double start = probe_system_seconds();
    for (int i = 0; i < launches; i++)
        probe_launch(session, count, group);
    PROBE_CALL(session, clFinish, session->queue);
    return (probe_system_seconds() - start) / launches;
}

/* A first launch may compile or page in, and any launch may be held up, so a long one is tried again. */
static bool may_grow(ProbeSession *session, size_t count, size_t group)
{
    for (int attempt = 0; attempt < FEWEST_SAMPLES; attempt++) {
        if (time_launches(session, count, group, 1) < LONG_LAUNCH)
            return probe_is_well(session);
    }
    return false;
}

static double best_time(ProbeSession *session, size_t count, size_t group)
{
    const double end = probe_system_seconds() + SAMPLING_TIME;
    double best = time_launches(session, count, group, 1);
    for (int sample = 1; probe_is_well(session) && (sample < FEWEST_SAMPLES || probe_system_seconds() < end);
         sample++) {
        const int launches = best * LARGEST_BATCH < BATCH_TIME ? LARGEST_BATCH : 1 + (int)(BATCH_TIME / best);
        const double seconds = time_launches(session, count, group, launches);
        best = seconds < best ? seconds : best;
    }
    return best;
}

static void report(const ProbeSession *session, double amount, double seconds)
{
    if (probe_is_well(session) && seconds > 0)
        probe_send("figure", json_real(amount / seconds / 1e9));
}

/* Returns how many floats the kernels' Floats has. */
static size_t build_kernels(ProbeSession *session)
{
    const cl_ulong native = probe_device_number(session->device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    size_t width = 1;
    while (2 * width <= least(native, WIDEST_VECTOR))
        width *= 2;
    const Tuning *tuning = tuning_for(session);
    char options[96];
    /* A precision of 0 prints nothing for 0, which makes the plain float. */
    snprintf(options, sizeof options, "-DFloats=float%.0d -DWords=uint%u -DLANES=%u -DREADS=%u",
             width > 1 ? (int)width : 0, tuning->lanes, tuning->lanes, tuning->reads);
    probe_build(session, (const char *[]){speed_cl}, 1, options);
    probe_enter_stage(session, OCS_STAGE_RUN);
    return width;
}

static void check_chains(ProbeSession *session, cl_mem buffer, size_t count, size_t period, cl_uint rounds)
{
    float *sums = probe_allocate(session, count * sizeof *sums);
    float expected[LARGEST_GROUP * WIDEST_VECTOR];
    for (size_t i = 0; i < period; i++)
        expected[i] = probe_expect_multiply_add((float)i, rounds);
    probe_read(session, buffer, sums, count * sizeof *sums);
    for (size_t i = 0; sums && i < count && probe_is_well(session); i++) {
        if (sums[i] != expected[i % period])
            probe_refute(session, "multiply_add[%u] = %.9g ≠ %.9g", (unsigned)i, sums[i], expected[i % period]);
    }
    free(sums);
}

void probe_measure_compute(ProbeSession *session)
{
    const size_t width = build_kernels(session);
    probe_use_kernel(session, "multiply_add");
    const size_t group = probe_group_size(session, tuning_for(session)->compute_group);
    const cl_ulong units = probe_device_number(session->device, CL_DEVICE_MAX_COMPUTE_UNITS);
    size_t count = (units ? least(units, 1024) : 1) * group;
    const size_t most = count * GROUPS_PER_UNIT;

    float starts[LARGEST_GROUP * WIDEST_VECTOR];
    for (size_t i = 0; i < group * width; i++)
        starts[i] = (float)i;
    probe_add_buffer(session, starts, group * width * sizeof *starts);
    cl_mem sums = probe_add_buffer(session, NULL, most * width * sizeof(float));
    probe_add_argument(session, sizeof(float), &(float){2});
    probe_add_argument(session, sizeof(float), &(float){0.5F});
    cl_uint rounds = 1;
    const cl_uint rounds_argument = session->test.argument_count;
    probe_add_argument(session, sizeof rounds, &rounds);

    while (count < most && may_grow(session, count, group))
        count *= 2;
    while (rounds < MOST_ROUNDS && may_grow(session, count, group)) {
        rounds *= 2;
        PROBE_CALL(session, clSetKernelArg, session->test.kernel, rounds_argument, sizeof rounds, &rounds);
    }
    const double seconds = best_time(session, count, group);
    check_chains(session, sums, count * width, group * width, rounds);
    /* A pair is two multiplications and two additions. */
    report(session, 4.0 * PROBE_CHAINS * PROBE_PAIRS_PER_ROUND * rounds * (double)(count * width), seconds);
}

/* The most work-items that there is memory for. */
static size_t count_readers(const ProbeSession *session, size_t item_size)
{
    const ProbeDevice *device = session->device;
    const bool shared = is_cpu(session) || probe_device_number(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
    const size_t allowed = least(probe_device_number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                 probe_device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE) / SHARE_OF_MEMORY);
    size_t count = LARGEST_GROUP;
    while (2 * (cl_ulong)count * item_size <= least(allowed, shared ? SHARED_MEMORY : OWN_MEMORY))
        count *= 2;
    return count;
}

/* Fills that many bytes, and makes the kernel that sums them the current one. Returns its work-group. */
static size_t prepare_sums(ProbeSession *session, cl_mem memory, size_t size, cl_mem sums)
{
    probe_use_kernel(session, "fill_memory");
    probe_add_argument(session, sizeof(cl_mem), &memory);
    time_launches(session, size / sizeof(cl_uint4), probe_group_size(session, LARGEST_GROUP), 1);

    probe_use_kernel(session, "sum_memory");
    probe_add_argument(session, sizeof(cl_mem), &memory);
    probe_add_argument(session, sizeof(cl_mem), &sums);
    return probe_group_size(session, tuning_for(session)->memory_group);
}

void probe_measure_bandwidth(ProbeSession *session)
{
    const Tuning *tuning = tuning_for(session);
    const size_t item_size = sizeof(cl_uint) * tuning->lanes * tuning->reads;
    const size_t most = count_readers(session, item_size);
    cl_mem memory = probe_new_buffer(session, NULL, most * item_size);
    cl_mem sums = probe_new_buffer(session, NULL, most * sizeof(cl_uint));

    size_t count = LARGEST_GROUP;
    size_t group = prepare_sums(session, memory, count * item_size, sums);
    while (count < most && may_grow(session, count, group)) {
        count *= 2;
        group = prepare_sums(session, memory, count * item_size, sums);
    }
    const double seconds = best_time(session, count, group);

    cl_uint *expected = probe_allocate(session, count * sizeof *expected);
    if (!expected)
        return;
    for (cl_uint id = 0; id < count; id++)
        expected[id] = probe_expect_memory_sum(id, (cl_uint)group, tuning->reads, tuning->lanes);
    probe_compare_buffer(session, "sum_memory", sums, expected, count);
    free(expected);
    report(session, (double)count * (double)item_size, seconds);
}
