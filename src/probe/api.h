/* The OpenCL functions that the probe calls, taken from a loader or straight from a runtime. */
#pragma once

#include "formats/probe-protocol.h"

#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>
#include <stdbool.h>

// clang-format off
#define PROBE_BASIC_FUNCTIONS(X) \
    X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) X(clReleaseContext) \
    X(clCreateCommandQueue) X(clReleaseCommandQueue) X(clCreateBuffer) X(clReleaseMemObject) \
    X(clCreateProgramWithSource) X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel) \
    X(clSetKernelArg) X(clReleaseKernel) X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer)
/* The first kernel does without these. */
#define PROBE_FUNCTIONS(X) \
    PROBE_BASIC_FUNCTIONS(X) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueMapBuffer) \
    X(clEnqueueUnmapMemObject) X(clGetKernelWorkGroupInfo) X(clCreateImage) X(clEnqueueReadImage) X(clFinish) \
    X(clGetProgramInfo) X(clCreateProgramWithBinary)
// clang-format on

typedef struct {
#define X(name) __typeof__(&(name)) name; // NOLINT(bugprone-macro-parentheses)
    PROBE_FUNCTIONS(X)
#undef X
} ProbeApi;

typedef struct {
    cl_platform_id id;
    ProbeApi api;
} ProbePlatform;

typedef struct {
    ProbePlatform items[PROBE_MAX_PLATFORMS];
    cl_uint count;
} ProbePlatforms;

/* Each adds the platforms that it finds, or ends the probe with the reason why the library is of no use. */
void probe_open_loader(const char *name, ProbePlatforms *platforms);
void probe_open_runtime(const char *path, bool lazy, ProbePlatforms *platforms);

/* The name of the first basic function that is missing, or NULL. */
const char *probe_api_missing(const ProbeApi *api);
/* "clCreateContext: CL_OUT_OF_RESOURCES (-5)" */
void probe_describe_error(const char *call, cl_int code, char *text, size_t size);
