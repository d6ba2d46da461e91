/* How the probe is asked, and how it answers.
 *
 *   opencl-setup-probe CHANNEL [--trace FILE] [--lazy] [--loader NAME | --runtime PATH...] [--device N]
 *                      [--functions | --speed] [--scratch FOLDER]
 *
 * FILE gets a line "CALL ERRNO PATH" for each file that is looked for ("open"), and for each "ioctl", "mmap" and
 * "mmap-exec" that the kernel refuses. FOLDER is where the further tests may write a header.
 *
 * CHANNEL is an inherited descriptor or handle, so that nothing a driver prints can pass for an answer. Each line on it
 * is a JSON object with one of these members:
 *
 *   "stage"     the stage that is about to be entered, with "device" for the stages of a test, and "function" for
 *               those of a test beyond the first kernel. Every device's first kernel comes before any of these
 *   "loader"    {path, name, version, api}
 *   "platform"  {name, version, library}
 *   "unlisted"  the error with which that platform lists no devices
 *   "found"     a device; all are listed before any is tested
 *   "picture"   what the test under way has drawn, as rrggbb for each pixel
 *   "figure"    what it has measured
 *   "result"    {device, test, error, log}, which ends it
 *   "end"       {outcome, error, code}; a probe that stops without it has crashed
 */
#pragma once

#include <string.h>

#define PROBE_MAX_PLATFORMS 64
#define PROBE_MAX_DEVICES 256
#define OCS_PICTURE_SIDE 224

/* The functional tests and then the measurements, in the order in which they run. */
typedef enum {
    OCS_FUNCTION_BUFFERS,
    OCS_FUNCTION_BUILD,
    OCS_FUNCTION_INTEGERS,
    OCS_FUNCTION_LOCAL_MEMORY,
    OCS_FUNCTION_ATOMICS,
    OCS_FUNCTION_FLOATS,
    OCS_FUNCTION_DOUBLES,
    OCS_FUNCTION_IMAGES,
    OCS_FUNCTION_PICTURE,
    OCS_FUNCTION_INCLUDE,
    OCS_FUNCTION_HALVES,
    OCS_FUNCTION_BINARY,
    OCS_FUNCTION_COMPUTE,
    OCS_FUNCTION_BANDWIDTH,
} OcsFunction;
#define OCS_FUNCTION_COUNT (OCS_FUNCTION_BANDWIDTH + 1)
#define OCS_FUNCTION_NAMES                                                                                             \
    "buffers", "build", "integers", "local-memory", "atomics", "fp32", "fp64", "images", "picture", "include", "fp16", \
        "binary", "compute", "bandwidth"

#define OCS_STAGE_LOAD "load"
#define OCS_STAGE_PLATFORMS "platforms"
#define OCS_STAGE_DEVICES "devices"
#define OCS_STAGE_CONTEXT "context"
#define OCS_STAGE_BUILD "build"
#define OCS_STAGE_RUN "run"
#define OCS_STAGE_COMPARE "compare"

/* The stages that work on one device, and may be slow for a good reason. */
static inline int ocs_stage_is_test(const char *stage)
{
    return strcmp(stage, OCS_STAGE_CONTEXT) == 0 || strcmp(stage, OCS_STAGE_BUILD) == 0 ||
           strcmp(stage, OCS_STAGE_RUN) == 0 || strcmp(stage, OCS_STAGE_COMPARE) == 0;
}

/* A loader's OpenCL version, by the newest function that it exports. */
static inline const char *ocs_api_level(int (*exports)(const void *loader, const char *name), const void *loader)
{
    static const char *const first_exports[][2] = {
        {"3.1", "clGetKernelSuggestedLocalWorkSize"},
        {"3.0", "clSetContextDestructorCallback"},
        {"2.2", "clSetProgramSpecializationConstant"},
        {"2.1", "clGetHostTimer"},
        {"2.0", "clSVMAlloc"},
        {"1.2", "clCreateImage"},
        {"1.1", "clCreateSubBuffer"},
    };
    for (size_t i = 0; i < sizeof first_exports / sizeof *first_exports; i++) {
        if (exports(loader, first_exports[i][1]))
            return first_exports[i][0];
    }
    return "1.0";
}
