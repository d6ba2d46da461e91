#include "probe/session.h"

#include "formats/probe-protocol.h"
#include "probe/channel.h"
#include "probe/expected.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool probe_succeeded(ProbeSession *session, const char *call, cl_int code)
{
    if (code == CL_SUCCESS || !probe_is_well(session))
        return probe_is_well(session);
    const bool busy = code == CL_DEVICE_NOT_AVAILABLE || code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                      code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY;
    session->test.verdict = busy ? "unchecked" : "failed";
    probe_describe_error(call, code, session->test.error, sizeof session->test.error);
    return false;
}

bool probe_can_call(ProbeSession *session, const char *call, bool present)
{
    return probe_succeeded(session, call, present ? CL_SUCCESS : CL_INVALID_OPERATION);
}

void probe_open(ProbeSession *session, const ProbeDevice *device, bool is_silent)
{
    *session = (ProbeSession){.device = device, .api = &device->platform->api, .is_silent = is_silent};
    probe_enter_stage(session, OCS_STAGE_CONTEXT);
    const char *missing = probe_api_missing(session->api);
    probe_can_call(session, missing, !missing);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform->id, 0};
    PROBE_CREATE(session, session->context, clCreateContext, properties, 1, &device->id, NULL, NULL);
    PROBE_CREATE(session, session->queue, clCreateCommandQueue, session->context, device->id, 0);
}

void probe_close(const ProbeSession *session)
{
    if (session->program)
        session->api->clReleaseProgram(session->program);
    if (session->queue)
        session->api->clReleaseCommandQueue(session->queue);
    if (session->context)
        session->api->clReleaseContext(session->context);
}

void probe_begin_test(ProbeSession *session, const char *name)
{
    session->test = (ProbeTest){.name = name};
    probe_enter_stage(session, OCS_STAGE_RUN);
}

void probe_enter_stage(const ProbeSession *session, const char *stage)
{
    if (probe_is_well(session) && !session->is_silent)
        probe_enter_test(stage, session->device->index, session->test.name);
}

void probe_skip(ProbeSession *session)
{
    session->test.verdict = "skipped";
}

void probe_refute(ProbeSession *session, const char *format, ...)
{
    if (!probe_is_well(session))
        return;
    probe_enter_stage(session, OCS_STAGE_COMPARE);
    session->test.verdict = "failed";
    va_list values;
    va_start(values, format);
    vsnprintf(session->test.error, sizeof session->test.error, format, values);
    va_end(values);
}

bool probe_end_test(ProbeSession *session)
{
    const ProbeTest *test = &session->test;
    probe_send("result", json_pack("{s:i, s:s, s:o, s:o}", "device", session->device->index, "test",
                                   test->verdict ? test->verdict : "passed", "error", probe_text(test->error), "log",
                                   probe_text(test->log)));
    for (int i = 0; i < test->memory_count; i++)
        session->api->clReleaseMemObject(test->memories[i]);
    if (test->kernel)
        session->api->clReleaseKernel(test->kernel);
    return probe_is_well(session);
}

void probe_keep_build_log(ProbeSession *session)
{
    const ProbeApi *api = session->api;
    size_t size = 0;
    api->clGetProgramBuildInfo(session->program, session->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && size)
        api->clGetProgramBuildInfo(session->program, session->device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    snprintf(session->test.log, sizeof session->test.log, "%s", log ? log : "");
    free(log);
}

void probe_build(ProbeSession *session, const char **sources, cl_uint count, const char *options)
{
    probe_enter_stage(session, OCS_STAGE_BUILD);
    if (session->program)
        session->api->clReleaseProgram(session->program);
    session->program = NULL;
    PROBE_CREATE(session, session->program, clCreateProgramWithSource, session->context, count, sources, NULL);
    if (!probe_is_well(session))
        return;
    /* A runtime's cache would otherwise go on answering for a compiler that has since broken. */
    char stamped[256];
    snprintf(stamped, sizeof stamped, "-DSTAMP=%08x %s",
             (unsigned)(session->device->stamp ^ session->device->stamp >> 32), options);
    const bool built =
        PROBE_CALL(session, clBuildProgram, session->program, 1, &session->device->id, stamped, NULL, NULL);
    if (!built || session->test.name)
        probe_keep_build_log(session);
}

void probe_use_kernel(ProbeSession *session, const char *name)
{
    ProbeTest *test = &session->test;
    if (test->kernel)
        session->api->clReleaseKernel(test->kernel);
    test->kernel = NULL;
    test->argument_count = 0;
    PROBE_CREATE(session, test->kernel, clCreateKernel, session->program, name);
}

void probe_add_argument(ProbeSession *session, size_t size, const void *value)
{
    PROBE_CALL(session, clSetKernelArg, session->test.kernel, session->test.argument_count++, size, value);
}

cl_mem probe_keep(ProbeSession *session, cl_mem memory)
{
    if (session->test.memory_count == PROBE_MAX_MEMORIES)
        abort();
    if (memory)
        session->test.memories[session->test.memory_count++] = memory;
    return memory;
}

cl_mem probe_new_buffer(ProbeSession *session, const void *contents, size_t size)
{
    cl_mem buffer = NULL;
    PROBE_CREATE(session, buffer, clCreateBuffer, session->context,
                 CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0), size, (void *)contents);
    return probe_keep(session, buffer);
}

cl_mem probe_add_buffer(ProbeSession *session, const void *contents, size_t size)
{
    cl_mem buffer = probe_new_buffer(session, contents, size);
    probe_add_argument(session, sizeof(cl_mem), &buffer);
    return buffer;
}

size_t probe_group_size(ProbeSession *session, size_t limit)
{
    size_t allowed = 1;
    size_t sides[16] = {limit};
    PROBE_CALL(session, clGetKernelWorkGroupInfo, session->test.kernel, session->device->id, CL_KERNEL_WORK_GROUP_SIZE,
               sizeof allowed, &allowed, NULL);
    probe_query(session->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sides, sides);
    size_t size = 1;
    while (2 * size <= limit && 2 * size <= allowed && 2 * size <= *sides)
        size *= 2;
    return size;
}

void probe_launch(ProbeSession *session, size_t count, size_t group)
{
    PROBE_CALL(session, clEnqueueNDRangeKernel, session->queue, session->test.kernel, 1, NULL, &count,
               group ? &group : NULL, 0, NULL, NULL);
}

bool probe_read(ProbeSession *session, cl_mem buffer, void *contents, size_t size)
{
    return PROBE_CALL(session, clEnqueueReadBuffer, session->queue, buffer, CL_TRUE, 0, size, contents, 0, NULL, NULL);
}

void probe_compare(ProbeSession *session, const char *what, const cl_uint *words, const cl_uint *expected, size_t count)
{
    for (size_t i = 0; i < count && probe_is_well(session); i++) {
        if (words[i] != expected[i])
            probe_refute(session, "%s[%u] = 0x%08x ≠ 0x%08x", what, (unsigned)i, words[i], expected[i]);
    }
}

void probe_compare_buffer(ProbeSession *session, const char *what, cl_mem buffer, const cl_uint *expected, size_t count)
{
    cl_uint *words = probe_allocate(session, count * sizeof *words);
    if (words && probe_read(session, buffer, words, count * sizeof *words))
        probe_compare(session, what, words, expected, count);
    free(words);
}

void probe_scatter(cl_uint *words, size_t count, cl_uint seed)
{
    for (cl_uint i = 0; i < count; i++)
        words[i] = probe_expect_mix(i * 2246822519U + seed, i);
}

void *probe_allocate(ProbeSession *session, size_t size)
{
    void *memory = calloc(size, 1);
    probe_succeeded(session, "calloc", memory ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
    return memory;
}
