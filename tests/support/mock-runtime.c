/* An OpenCL runtime for the hardware and the faults that a test machine cannot have. Real loaders load it. It does the
 * probe's kernels in C, and each macro that a test defines changes one thing about it. It has no FP64, images or
 * binaries. */
#define CL_TARGET_OPENCL_VERSION 120
#include "mock-kernels.h"

#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

#ifndef PLATFORM
#define PLATFORM "Acme"
#endif
#ifndef DEVICE
#define DEVICE "Acme Device"
#endif
#ifndef DEVICE_VERSION
#define DEVICE_VERSION "OpenCL 1.2 test"
#endif
#ifndef TYPE
#define TYPE CL_DEVICE_TYPE_CPU
#endif
#ifndef VENDOR
#define VENDOR 0x10009
#endif
#ifndef HAS_DEVICE
#define HAS_DEVICE 1
#endif
#ifndef DEVICES_ERROR
#define DEVICES_ERROR CL_DEVICE_NOT_FOUND
#endif
#ifndef CONTEXT_ERROR
#define CONTEXT_ERROR CL_SUCCESS
#endif
/* Statements to run at a stage, such as abort(). */
#ifndef ON_LOAD
#define ON_LOAD
#endif
#ifndef ON_PLATFORMS
#define ON_PLATFORMS
#endif
#ifndef ON_DEVICES
#define ON_DEVICES
#endif
#ifndef ON_RUN /* after the first kernel */
#define ON_RUN
#endif
#ifndef ON_KERNEL /* after any kernel */
#define ON_KERNEL
#endif
#define KERNEL_IS(name) (strcmp(kernel_name, name) == 0)

typedef struct {
    const cl_icd_dispatch *dispatch;
    cl_uint *words;
} Object;

static cl_icd_dispatch dispatch;
static Object platform = {&dispatch, NULL};
static Object thing = {&dispatch, NULL};
static char kernel_name[64];
static Launch launch;

int dependency(void);

__attribute__((constructor)) static void on_load(void)
{
    ON_LOAD;
}

static cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (size_out)
        *size_out = size;
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, size);
    return CL_SUCCESS;
}

#define TEXT_ANSWER(text) answer(text, sizeof(text), room, out, size_out)
#define NUMBER_ANSWER(type, number) answer(&(type){number}, sizeof(type), room, out, size_out)

static cl_int CL_API_CALL platform_info(cl_platform_id id, cl_platform_info name, size_t room, void *out,
                                        size_t *size_out)
{
    if (name == CL_PLATFORM_EXTENSIONS)
        return TEXT_ANSWER("cl_khr_icd");
    return name == CL_PLATFORM_VERSION ? TEXT_ANSWER("OpenCL 1.2 test") : TEXT_ANSWER(PLATFORM);
}

static cl_int CL_API_CALL list_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *out,
                                       cl_uint *count)
{
    ON_DEVICES;
    const int present = (HAS_DEVICE) && (type & (TYPE));
    if (count)
        *count = (cl_uint)present;
    if (out && present)
        *out = (cl_device_id)&thing;
    return present ? CL_SUCCESS : DEVICES_ERROR;
}

static cl_int CL_API_CALL device_info(cl_device_id id, cl_device_info name, size_t room, void *out, size_t *size_out)
{
    switch (name) {
    case CL_DEVICE_NAME:
        return TEXT_ANSWER(DEVICE);
    case CL_DEVICE_VERSION:
        return TEXT_ANSWER(DEVICE_VERSION);
    case CL_DEVICE_TYPE:
        return NUMBER_ANSWER(cl_device_type, TYPE);
    case CL_DEVICE_VENDOR_ID:
        return NUMBER_ANSWER(cl_uint, VENDOR);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return NUMBER_ANSWER(cl_ulong, 4000000000U);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return NUMBER_ANSWER(cl_ulong, 1 << 24);
#ifdef PCI_BUS
    case CL_DEVICE_EXTENSIONS:
        return TEXT_ANSWER("cl_khr_pci_bus_info");
    case 0x410F:
        return answer((cl_uint[]){0, PCI_BUS, 0, 0}, 4 * sizeof(cl_uint), room, out, size_out);
#endif
#ifdef MAKER /* for real programs, which ask for much more */
    case CL_DEVICE_VENDOR:
        return TEXT_ANSWER(MAKER);
    default:
        return answer(&(const cl_ulong){1}, out && room < sizeof(cl_ulong) ? room : sizeof(cl_ulong), room, out,
                      size_out);
#else
    default:
        return CL_INVALID_VALUE;
#endif
    }
}

static void *created(cl_int *code)
{
    *code = CL_SUCCESS;
    return &thing;
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices,
                                             void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                                             void *data, cl_int *code)
{
    *code = CONTEXT_ERROR;
    return *code ? NULL : (cl_context)&thing;
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties flags, cl_int *code)
{
    return created(code);
}

static cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char **sources,
                                             const size_t *sizes, cl_int *code)
{
    return created(code);
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *code)
{
    snprintf(kernel_name, sizeof kernel_name, "%s", name);
    return created(code);
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                                void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    const char *defined = strstr(options, "-DLANES=");
    if (defined) {
        launch.lanes = strtoul(defined + strlen("-DLANES="), NULL, 10);
        launch.reads = strtoul(strstr(options, "-DREADS=") + strlen("-DREADS="), NULL, 10);
    }
#ifdef BUILD_LOG
    return CL_BUILD_PROGRAM_FAILURE;
#else
#define BUILD_LOG ""
    return CL_SUCCESS;
#endif
}

static cl_int CL_API_CALL build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t room,
                                     void *out, size_t *size_out)
{
    return TEXT_ANSWER(BUILD_LOG);
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *contents,
                                        cl_int *code)
{
    Object *buffer = malloc(sizeof *buffer);
    *buffer = (Object){&dispatch, calloc(size, 1)};
    if (contents)
        memcpy(buffer->words, contents, size);
    *code = CL_SUCCESS;
    return (cl_mem)buffer;
}

static cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (value)
        memcpy(&launch.numbers[index], value, sizeof *launch.numbers);
    /* The buffers come first, and no kernel has more than two. */
    if (value && size == sizeof(cl_mem) &&
        (index == 0 || (index == 1 && !KERNEL_IS("integers") && !KERNEL_IS("picture"))))
        launch.buffers[index] = (*(Object *const *)value)->words;
    return CL_SUCCESS;
}

static cl_int CL_API_CALL group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                                     void *out, size_t *size_out)
{
    return NUMBER_ANSWER(size_t, 64);
}

/* Every object is the same thing, so this serves for a queue's, a context's and a program's device. */
static cl_int CL_API_CALL owner_info(void *object, cl_uint name, size_t room, void *out, size_t *size_out)
{
    if (name == CL_KERNEL_FUNCTION_NAME)
        return answer(kernel_name, strlen(kernel_name) + 1, room, out, size_out);
    if (name == CL_PROGRAM_BINARY_SIZES)
        return NUMBER_ANSWER(size_t, 0);
    const int is_device = name == CL_QUEUE_DEVICE || name == CL_CONTEXT_DEVICES || name == CL_PROGRAM_DEVICES;
    return is_device ? NUMBER_ANSWER(void *, &thing) : CL_INVALID_VALUE;
}

static cl_int CL_API_CALL run(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                              const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *wait_for,
                              cl_event *event)
{
    launch.count = *global;
    launch.group = local ? *local : 1;
    cl_uint *output = run_kernel(kernel_name, &launch);
    if (KERNEL_IS("mix_words")) {
        ON_RUN;
    }
    ON_KERNEL;
    return CL_SUCCESS;
}

static char *bytes_of(cl_mem buffer)
{
    return (char *)((Object *)buffer)->words;
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                      size_t size, void *out, cl_uint wait_count, const cl_event *wait_for,
                                      cl_event *event)
{
    memcpy(out, bytes_of(buffer) + offset, size);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                       size_t size, const void *contents, cl_uint wait_count, const cl_event *wait_for,
                                       cl_event *event)
{
    memcpy(bytes_of(buffer) + offset, contents, size);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                      size_t to_offset, size_t size, cl_uint wait_count, const cl_event *wait_for,
                                      cl_event *event)
{
    memcpy(bytes_of(to) + to_offset, bytes_of(from) + from_offset, size);
    return CL_SUCCESS;
}

static void *CL_API_CALL map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                                    size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_for,
                                    cl_event *event, cl_int *code)
{
    *code = CL_SUCCESS;
    return bytes_of(buffer) + offset;
}

static cl_int CL_API_CALL unmap(cl_command_queue queue, cl_mem buffer, void *mapped, cl_uint wait_count,
                                const cl_event *wait_for, cl_event *event)
{
    return CL_SUCCESS;
}

static cl_int CL_API_CALL release(void *object)
{
    return CL_SUCCESS;
}

static cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    ON_PLATFORMS;
    dispatch = (cl_icd_dispatch){
        .clGetPlatformInfo = platform_info,
        .clGetDeviceIDs = list_devices,
        .clGetDeviceInfo = device_info,
        .clCreateContext = create_context,
        .clCreateCommandQueue = create_queue,
        .clCreateProgramWithSource = create_program,
        .clBuildProgram = build,
        .clGetProgramBuildInfo = build_info,
        .clCreateKernel = create_kernel,
        .clCreateBuffer = create_buffer,
        .clSetKernelArg = set_argument,
        .clEnqueueNDRangeKernel = run,
        .clEnqueueReadBuffer = read_buffer,
        .clEnqueueWriteBuffer = write_buffer,
        .clEnqueueCopyBuffer = copy_buffer,
        .clEnqueueMapBuffer = map_buffer,
        .clEnqueueUnmapMemObject = unmap,
        .clGetKernelWorkGroupInfo = group_info,
        .clGetCommandQueueInfo = (void *)owner_info,
        .clGetContextInfo = (void *)owner_info,
        .clGetProgramInfo = (void *)owner_info,
        .clGetKernelInfo = (void *)owner_info,
        .clFinish = (void *)release,
        .clReleaseContext = (void *)release,
        .clReleaseCommandQueue = (void *)release,
        .clReleaseProgram = (void *)release,
        .clReleaseKernel = (void *)release,
        .clReleaseMemObject = (void *)release,
    };
    if (count)
        *count = 1;
    if (out)
        *out = (cl_platform_id)&platform;
    return CL_SUCCESS;
}

EXPORT void *CL_API_CALL clGetExtensionFunctionAddress(const char *name)
{
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)platform_info;
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)list_platforms : NULL;
}
