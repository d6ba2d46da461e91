/* An OpenCL layer that makes a real runtime get one thing wrong. A test defines FIND and REPLACE, which change the
 * kernels' source, or a statement to run at one of the calls. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>

#ifndef ON_READ
#define ON_READ
#endif
#ifndef ON_WRITE
#define ON_WRITE
#endif
#ifndef ON_COPY
#define ON_COPY
#endif
#ifndef ON_MAP
#define ON_MAP
#endif
#ifndef ON_UNMAP
#define ON_UNMAP
#endif
#ifndef ON_LAUNCH
#define ON_LAUNCH
#endif
#ifndef ON_BINARY
#define ON_BINARY
#endif
#ifndef ON_READ_IMAGE
#define ON_READ_IMAGE
#endif

enum {
    LAYER_API_VERSION = 100
};

static const cl_icd_dispatch *real;
static cl_icd_dispatch dispatch;

#ifdef FIND
static cl_program create_program(cl_context context, cl_uint count, const char **sources, const size_t *sizes,
                                 cl_int *code)
{
    static char text[1 << 16];
    char *end = text;
    for (cl_uint i = 0; i < count; i++) {
        const char *rest = sources[i];
        for (const char *found; (found = strstr(rest, FIND)); rest = found + strlen(FIND))
            end = stpcpy(stpncpy(end, rest, (size_t)(found - rest)), REPLACE);
        end = stpcpy(end, rest);
    }
    return real->clCreateProgramWithSource(context, 1, (const char *[]){text}, NULL, code);
}
#endif

static cl_program load_program(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
                               const unsigned char **binaries, cl_int *statuses, cl_int *code)
{
    ON_BINARY;
    return real->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, code);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                          void *out, cl_uint wait_count, const cl_event *wait_for, cl_event *event)
{
    ON_READ;
    return real->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, out, wait_count, wait_for, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                           const void *contents, cl_uint wait_count, const cl_event *wait_for, cl_event *event)
{
    ON_WRITE;
    return real->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, contents, wait_count, wait_for, event);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                          size_t size, cl_uint wait_count, const cl_event *wait_for, cl_event *event)
{
    ON_COPY;
    return real->clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, wait_count, wait_for, event);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                        size_t size, cl_uint wait_count, const cl_event *wait_for, cl_event *event, cl_int *code)
{
    ON_MAP;
    return real->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, wait_count, wait_for, event, code);
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *mapped, cl_uint wait_count, const cl_event *wait_for,
                    cl_event *event)
{
    ON_UNMAP;
    return real->clEnqueueUnmapMemObject(queue, buffer, mapped, wait_count, wait_for, event);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *wait_for,
                     cl_event *event)
{
    char name[64] = "";
    size_t count = *global;
    real->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    ON_LAUNCH;
    return real->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, &count, local, wait_count, wait_for, event);
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                         const size_t *region, size_t row_pitch, size_t slice_pitch, void *out, cl_uint wait_count,
                         const cl_event *wait_for, cl_event *event)
{
    ON_READ_IMAGE;
    return real->clEnqueueReadImage(queue, image, blocking, origin, region, row_pitch, slice_pitch, out, wait_count,
                                    wait_for, event);
}

cl_int clGetLayerInfo(cl_uint name, size_t room, void *out, size_t *size_out)
{
    if (out)
        *(cl_uint *)out = LAYER_API_VERSION;
    if (size_out)
        *size_out = sizeof(cl_uint);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out, const cl_icd_dispatch **layer)
{
    real = target;
#ifdef FIND
    dispatch.clCreateProgramWithSource = create_program;
#endif
    dispatch.clCreateProgramWithBinary = load_program;
    dispatch.clEnqueueReadBuffer = read_buffer;
    dispatch.clEnqueueWriteBuffer = write_buffer;
    dispatch.clEnqueueCopyBuffer = copy_buffer;
    dispatch.clEnqueueMapBuffer = map_buffer;
    dispatch.clEnqueueUnmapMemObject = unmap;
    dispatch.clEnqueueNDRangeKernel = launch;
    dispatch.clEnqueueReadImage = read_image;
    *count_out = sizeof dispatch / sizeof(void *);
    *layer = &dispatch;
    return CL_SUCCESS;
}
