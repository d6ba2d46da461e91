#include "probe/tests.h"

#include "formats/probe-protocol.h"
#include "generated/features.cl.h"
#include "generated/functions.cl.h"
#include "generated/julia.cl.h"
#include "generated/mix.cl.h"

#include <stdio.h>

static bool has_atomics(const ProbeDevice *device)
{
    return !probe_device_says(device, CL_DEVICE_VERSION, "OpenCL 1.0");
}

static bool has_doubles(const ProbeDevice *device)
{
    return probe_device_says(device, CL_DEVICE_EXTENSIONS, "cl_khr_fp64");
}

/* clCreateImage came with OpenCL 1.2, and a loader would jump through an older runtime's empty slot. */
static bool has_images(const ProbeDevice *device)
{
    return probe_device_number(device, CL_DEVICE_IMAGE_SUPPORT) && device->platform->api.clCreateImage &&
           has_atomics(device) && !probe_device_says(device, CL_DEVICE_VERSION, "OpenCL 1.1");
}

static bool has_halves(const ProbeDevice *device)
{
    return probe_device_says(device, CL_DEVICE_EXTENSIONS, "cl_khr_fp16");
}

static void build(ProbeSession *session, bool all)
{
    const ProbeDevice *device = session->device;
    char options[128];
    snprintf(options, sizeof options, "%s%s%s%s%s", has_atomics(device) ? "-DWITH_ATOMICS" : "",
             has_doubles(device) ? " -DWITH_DOUBLES" : "", has_images(device) ? " -DWITH_IMAGES" : "",
             all && has_halves(device) ? " " PROBE_HALF_OPTIONS : "",
             all && probe_can_include(device) ? " " PROBE_INCLUDE_OPTIONS : "");
    probe_build(session, (const char *[]){julia_cl, functions_cl, mix_cl, features_cl}, all ? 4 : 2, options);
}

static void test_build(ProbeSession *session)
{
    if (session->has_all_kernels)
        probe_keep_build_log(session);
    else
        build(session, false);
}

void probe_prepare(ProbeSession *session, const ProbeDevice *device)
{
    probe_open(session, device, true);
    build(session, true);
    session->is_silent = false;
    session->has_all_kernels = probe_is_well(session);
    if (!session->has_all_kernels)
        probe_close(session);
}

static const struct {
    void (*run)(ProbeSession *session);
    bool (*is_offered)(const ProbeDevice *device);
} tests[OCS_FUNCTION_COUNT] = {
    [OCS_FUNCTION_BUFFERS] = {probe_test_buffers, NULL},
    [OCS_FUNCTION_BUILD] = {test_build, NULL},
    [OCS_FUNCTION_INTEGERS] = {probe_test_integers, NULL},
    [OCS_FUNCTION_LOCAL_MEMORY] = {probe_test_local_memory, NULL},
    [OCS_FUNCTION_ATOMICS] = {probe_test_atomics, has_atomics},
    [OCS_FUNCTION_FLOATS] = {probe_test_floats, NULL},
    [OCS_FUNCTION_DOUBLES] = {probe_test_doubles, has_doubles},
    [OCS_FUNCTION_IMAGES] = {probe_test_images, has_images},
    [OCS_FUNCTION_PICTURE] = {probe_test_picture, NULL},
    [OCS_FUNCTION_INCLUDE] = {probe_test_include, probe_can_include},
    [OCS_FUNCTION_HALVES] = {probe_test_halves, has_halves},
    [OCS_FUNCTION_BINARY] = {probe_test_binary, NULL},
    [OCS_FUNCTION_COMPUTE] = {probe_measure_compute, NULL},
    [OCS_FUNCTION_BANDWIDTH] = {probe_measure_bandwidth, NULL},
};

/* A test that is skipped has found nothing wrong. */
static bool run_test(ProbeSession *session, OcsFunction function)
{
    static const char *const names[] = {OCS_FUNCTION_NAMES};
    const bool offered = !tests[function].is_offered || tests[function].is_offered(session->device);
    probe_begin_test(session, names[function]);
    if (offered)
        tests[function].run(session);
    else
        probe_skip(session);
    return probe_end_test(session) || strcmp(session->test.verdict, "skipped") == 0;
}

void probe_test_functions(ProbeSession *session, bool measure)
{
    bool sound = true;
    for (OcsFunction function = 0; function < OCS_FUNCTION_COMPUTE; function++) {
        const bool passed = run_test(session, function);
        if (!passed && function == OCS_FUNCTION_BUILD)
            return;
        sound &= passed;
    }
    if (measure && sound && run_test(session, OCS_FUNCTION_COMPUTE))
        run_test(session, OCS_FUNCTION_BANDWIDTH);
}
