/* What real programs do beyond computing: include a header, use half precision, and load a program that they saved. */
#include "probe/tests.h"

#include "generated/features.cl.h"
#include "generated/mix.cl.h"
#include "probe/expected.h"
#include "probe/system.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WORD_COUNT = 1021,
};

static bool has_header;

void probe_write_header(const char *folder)
{
    /* Drivers disagree on how to quote a folder's name, so programs make it the current one. */
    FILE *file = probe_system_enter_folder(folder) ? fopen("opencl-setup-test.h", "w") : NULL;
    const bool written = file && fputs(PROBE_HEADER_TEXT, file) != EOF;
    has_header = file && fclose(file) == 0 && written;
}

bool probe_can_include(const ProbeDevice *device)
{
    /* A library that only passes calls on, as Wine's does, may have them compiled in another current folder. */
    return has_header && device->has_library;
}

static void run_in_place(ProbeSession *session, const char *options, const char *kernel, uint32_t (*expect)(uint32_t))
{
    cl_uint words[WORD_COUNT];
    if (!session->has_all_kernels) {
        probe_build(session, (const char *[]){features_cl}, 1, options);
        probe_enter_stage(session, OCS_STAGE_RUN);
    }
    probe_scatter(words, WORD_COUNT, 11);
    probe_use_kernel(session, kernel);
    cl_mem buffer = probe_add_buffer(session, words, sizeof words);
    probe_launch(session, WORD_COUNT, 0);
    for (int i = 0; i < WORD_COUNT; i++)
        words[i] = expect(words[i]);
    probe_compare_buffer(session, kernel, buffer, words, WORD_COUNT);
}

void probe_test_include(ProbeSession *session)
{
    run_in_place(session, PROBE_INCLUDE_OPTIONS, "included", probe_expect_included);
}

void probe_test_halves(ProbeSession *session)
{
    run_in_place(session, PROBE_HALF_OPTIONS, "halves", probe_expect_half);
}

static void load_back(ProbeSession *session, const unsigned char *binary, size_t size)
{
    session->api->clReleaseProgram(session->program);
    session->program = NULL;
    PROBE_CREATE(session, session->program, clCreateProgramWithBinary, session->context, 1, &session->device->id, &size,
                 &binary, NULL);
    if (probe_is_well(session) &&
        !PROBE_CALL(session, clBuildProgram, session->program, 1, &session->device->id, "", NULL, NULL))
        probe_keep_build_log(session);
}

void probe_test_binary(ProbeSession *session)
{
    size_t size = 0;
    if (!session->has_all_kernels)
        probe_build(session, (const char *[]){mix_cl}, 1, "");
    probe_enter_stage(session, OCS_STAGE_BUILD);
    PROBE_CALL(session, clGetProgramInfo, session->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    if (size == 0) {
        /* The specification lets a runtime have none. */
        if (probe_is_well(session))
            probe_skip(session);
        return;
    }
    unsigned char *binary = probe_allocate(session, size);
    if (PROBE_CALL(session, clGetProgramInfo, session->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        load_back(session, binary, size);
    free(binary);

    cl_uint words[WORD_COUNT];
    probe_enter_stage(session, OCS_STAGE_RUN);
    probe_scatter(words, WORD_COUNT, 12);
    probe_use_kernel(session, "mix_words");
    probe_add_buffer(session, words, sizeof words);
    cl_mem output = probe_add_buffer(session, words, sizeof words);
    probe_launch(session, WORD_COUNT, 0);
    for (cl_uint id = 0; id < WORD_COUNT; id++)
        words[id] = probe_expect_mix(words[id], id);
    probe_compare_buffer(session, "reloaded", output, words, WORD_COUNT);
}
