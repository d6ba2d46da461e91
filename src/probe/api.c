#include "probe/api.h"

#include "formats/probe-protocol.h"
#include "probe/channel.h"
#include "probe/system.h"

#include <stdio.h>

typedef cl_int(CL_API_CALL *ListPlatforms)(cl_uint, cl_platform_id *, cl_uint *);
typedef void *(CL_API_CALL *FindExtension)(const char *);
typedef void *(CL_API_CALL *FindForPlatform)(cl_platform_id, const char *);
typedef cl_int(CL_API_CALL *LoaderInfo)(cl_uint, size_t, void *, size_t *);

enum {
    LOADER_INFO_VERSION = 2,
    LOADER_INFO_NAME = 3,
};

static void *open_library(const char *name, bool lazy)
{
    char error[PROBE_TEXT_SIZE];
    long code = 0;
    probe_enter(OCS_STAGE_LOAD);
    void *library = probe_library_open(name, lazy, error, &code);
    if (!library)
        probe_end("not-loaded", error, code);
    return library;
}

static void *find_extension(void *library, const char *name)
{
    const FindExtension find = (FindExtension)probe_library_function(library, "clGetExtensionFunctionAddress");
    return find ? find(name) : NULL;
}

/* Returns the index of the first one added. */
static cl_uint add_platforms(ListPlatforms list, ProbePlatforms *platforms)
{
    const cl_uint first = platforms->count;
    const cl_uint room = PROBE_MAX_PLATFORMS - first;
    cl_platform_id ids[PROBE_MAX_PLATFORMS] = {0};
    cl_uint count = 0;
    probe_enter(OCS_STAGE_PLATFORMS);
    if (list(0, NULL, &count) != CL_SUCCESS || count == 0 || room == 0)
        return first;
    count = count < room ? count : room;
    if (list(count, ids, NULL) != CL_SUCCESS)
        return first;
    for (cl_uint i = 0; i < count && ids[i]; i++)
        platforms->items[platforms->count++].id = ids[i];
    return first;
}

static int exports(const void *library, const char *name)
{
    return probe_library_function((void *)library, name) != NULL;
}

static void describe_loader(void *library, ListPlatforms list, LoaderInfo info)
{
    char path[PROBE_TEXT_SIZE];
    char name[256] = "";
    char version[256] = "";
    probe_library_path((ProbeFunction)list, path);
    if (info) {
        info(LOADER_INFO_NAME, sizeof name - 1, name, NULL);
        info(LOADER_INFO_VERSION, sizeof version - 1, version, NULL);
    }
    probe_send("loader", json_pack("{s:o, s:o, s:o, s:s}", "path", probe_text(path), "name", probe_text(name),
                                   "version", probe_text(version), "api", ocs_api_level(exports, library)));
}

void probe_open_loader(const char *name, ProbePlatforms *platforms)
{
    void *library = open_library(name, true);
    const ListPlatforms list = (ListPlatforms)probe_library_function(library, "clGetPlatformIDs");
    if (!list)
        probe_end("not-opencl", "clGetPlatformIDs", 0);
    /* Asking a loader for its name makes it load every runtime, which may be the last thing it does. */
    describe_loader(library, list, NULL);
    const cl_uint first = add_platforms(list, platforms);
    describe_loader(library, list, (LoaderInfo)find_extension(library, "clGetICDLoaderInfoOCLICD"));

    for (cl_uint i = first; i < platforms->count; i++) {
        ProbeApi *api = &platforms->items[i].api;
#define X(name) api->name = (__typeof__(api->name))probe_library_function(library, #name);
        PROBE_FUNCTIONS(X)
#undef X
    }
}

void probe_open_runtime(const char *path, bool lazy, ProbePlatforms *platforms)
{
    void *library = open_library(path, lazy);
    ListPlatforms list = (ListPlatforms)find_extension(library, "clIcdGetPlatformIDsKHR");
    if (!list && lazy) /* ocl-icd takes a plain export too */
        list = (ListPlatforms)probe_library_function(library, "clIcdGetPlatformIDsKHR");
    if (!list)
        probe_end("not-opencl", "clIcdGetPlatformIDsKHR", 0);

    /* An ICD 2 runtime hands its functions out by name, and may leave its table empty. */
    const FindForPlatform find = (FindForPlatform)find_extension(library, "clIcdGetFunctionAddressForPlatformKHR");
    for (cl_uint i = add_platforms(list, platforms); i < platforms->count; i++) {
        ProbePlatform *platform = &platforms->items[i];
        const cl_icd_dispatch *table = *(const cl_icd_dispatch *const *)platform->id;
#define X(name)                                                                                   \
    platform->api.name = find ? (__typeof__(platform->api.name))find(platform->id, #name) : NULL; \
    platform->api.name = platform->api.name ? platform->api.name : table->name;
        PROBE_FUNCTIONS(X)
#undef X
    }
}

const char *probe_api_missing(const ProbeApi *api)
{
#define X(name)     \
    if (!api->name) \
        return #name;
    PROBE_BASIC_FUNCTIONS(X)
#undef X
    return NULL;
}

static const char *error_name(cl_int code)
{
#define NAME(error) \
    case error:     \
        return #error
    switch (code) {
        NAME(CL_DEVICE_NOT_FOUND);
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_MEM_COPY_OVERLAP);
        NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
        NAME(CL_BUILD_PROGRAM_FAILURE);
        NAME(CL_MAP_FAILURE);
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAME(CL_INVALID_VALUE);
        NAME(CL_INVALID_PLATFORM);
        NAME(CL_INVALID_DEVICE);
        NAME(CL_INVALID_CONTEXT);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_MEM_OBJECT);
        NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        NAME(CL_INVALID_IMAGE_SIZE);
        NAME(CL_INVALID_BINARY);
        NAME(CL_INVALID_BUILD_OPTIONS);
        NAME(CL_INVALID_PROGRAM_EXECUTABLE);
        NAME(CL_INVALID_KERNEL_NAME);
        NAME(CL_INVALID_KERNEL);
        NAME(CL_INVALID_ARG_VALUE);
        NAME(CL_INVALID_ARG_SIZE);
        NAME(CL_INVALID_KERNEL_ARGS);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_WORK_ITEM_SIZE);
        NAME(CL_INVALID_BUFFER_SIZE);
        NAME(CL_INVALID_OPERATION);
    default:
        return "error";
    }
#undef NAME
}

void probe_describe_error(const char *call, cl_int code, char *text, size_t size)
{
    snprintf(text, size, "%s: %s (%d)", call, error_name(code), (int)code);
}
