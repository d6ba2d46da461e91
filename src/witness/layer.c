/* The same library as a layer, which a loader opens when OPENCL_LAYERS names it. It then applies the choice of a
 * device, and on Windows watches the calls too. See cl_loader_layers in Khronos's registry. */
#include "witness/calls.h"

#include <CL/cl_icd.h>
#include <string.h>

#define LAYER_API_VERSION 0x4240
#define LAYER_API_100 100

static WitnessChoice choice;

static cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return witness_list_platforms(&choice, room, platforms, count);
}

static cl_int CL_API_CALL list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                                       cl_device_id *devices, cl_uint *count)
{
    return witness_list_devices(&choice, platform, type, room, devices, count);
}

static cl_context CL_API_CALL open_type(const cl_context_properties *properties, cl_device_type type,
                                        WitnessNotify notify, void *data, cl_int *code)
{
    return witness_open_type(&choice, properties, type, notify, data, code);
}

typedef struct {
    cl_uint count;
    const WitnessFunction *next;
    WitnessFunction *own;
} Tables;

#define ENTRY(name) {#name, offsetof(cl_icd_dispatch, name) / sizeof(WitnessFunction)},
#define CALL_ENTRY(loader, name, count, creates) ENTRY(name)

static size_t find_entry(const char *name)
{
    static const struct {
        const char *name;
        size_t index;
    } entries[] = {
        // clang-format off
        WITNESS_CALLS(CALL_ENTRY, 0)
        ENTRY(clGetPlatformInfo) ENTRY(clGetContextInfo) ENTRY(clGetCommandQueueInfo) ENTRY(clGetProgramInfo)
        ENTRY(clGetProgramBuildInfo) ENTRY(clGetMemObjectInfo) ENTRY(clGetKernelInfo) ENTRY(clGetKernelWorkGroupInfo)
        // clang-format on
    };
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (strcmp(entries[i].name, name) == 0)
            return entries[i].index;
    }
    return SIZE_MAX;
}

static WitnessFunction find_next(void *library, const char *name)
{
    const Tables *tables = library;
    return find_entry(name) < tables->count ? tables->next[find_entry(name)] : NULL;
}

static bool replace_own(void *library, const char *name, WitnessFunction stand_in)
{
    ((const Tables *)library)->own[find_entry(name)] = stand_in;
    return true;
}

/* The stand-ins apply the choice too. */
static void watch_calls(cl_uint count, const cl_icd_dispatch *next, cl_uint *own_count, const cl_icd_dispatch **own)
{
    static cl_icd_dispatch dispatch;
    const cl_uint known = sizeof dispatch / sizeof(WitnessFunction);
    Tables tables = {count, (const WitnessFunction *)next, (WitnessFunction *)&dispatch};
    witness_adopt_functions(&tables, "layer", &(WitnessExports){find_next, replace_own});
    *own_count = count < known ? count : known;
    *own = &dispatch;
}

WITNESS_EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size);
cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size)
{
    const cl_uint version = LAYER_API_100;
    if (name != LAYER_API_VERSION || (value && room < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size)
        *size = sizeof version;
    return CL_SUCCESS;
}

/* The loader fills the entries that are left empty with its own, so no other call comes through here. */
WITNESS_EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *own_count,
                                                const cl_icd_dispatch **own);
cl_int CL_API_CALL clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *own_count,
                               const cl_icd_dispatch **own)
{
    static const cl_icd_dispatch dispatch = {
        .clGetPlatformIDs = list_platforms, .clGetDeviceIDs = list_devices, .clCreateContextFromType = open_type};
    const cl_uint needed = offsetof(cl_icd_dispatch, clCreateContextFromType) / sizeof(void *) + 1;
    /* A second loader in one process would be answered with the first one's devices. */
    if (count < needed || (choice.list_platforms && choice.list_platforms != next->clGetPlatformIDs))
        return CL_INVALID_VALUE;
    choice = (WitnessChoice){.list_platforms = next->clGetPlatformIDs,
                             .list_devices = next->clGetDeviceIDs,
                             .platform_info = next->clGetPlatformInfo,
                             .device_info = next->clGetDeviceInfo,
                             .open_devices = next->clCreateContext,
                             .open_type = next->clCreateContextFromType};
    *own_count = needed;
    *own = &dispatch;
    if (witness_watches_as_layer())
        watch_calls(count, next, own_count, own);
    return CL_SUCCESS;
}

/* Khronos's loaders of 2026 want these two in its place. */
WITNESS_EXPORTED cl_int CL_API_CALL clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *next,
                                                              cl_uint *own_count, const cl_icd_dispatch **own,
                                                              const void *properties);
cl_int CL_API_CALL clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *next, cl_uint *own_count,
                                             const cl_icd_dispatch **own, const void *properties)
{
    (void)properties;
    return clInitLayer(count, next, own_count, own);
}

WITNESS_EXPORTED cl_int CL_API_CALL clDeinitLayer(void);
cl_int CL_API_CALL clDeinitLayer(void)
{
    choice.list_platforms = NULL;
    return CL_SUCCESS;
}
