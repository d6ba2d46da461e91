/* A service that says on how many devices a kernel runs for it. Without an argument it then stays. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <unistd.h>

static cl_int use(cl_device_id device)
{
    const char *source = "kernel void k(global int *a) { a[0] = 7; }";
    cl_int code = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    cl_program program = code ? NULL : clCreateProgramWithSource(context, 1, &source, NULL, &code);
    code = code ? code : clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = code ? NULL : clCreateKernel(program, "k", &code);
    cl_mem buffer = code ? NULL : clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof(cl_int), NULL, &code);
    cl_command_queue queue = code ? NULL : clCreateCommandQueue(context, device, 0, &code);
    code = code ? code : clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    code = code ? code : clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(const size_t){1}, NULL, 0, NULL, NULL);
    return code ? code : clFinish(queue);
}

int main(int argc, char **argv)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    int working = 0;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint i = 0; i < count; i++) {
        cl_device_id device = NULL;
        working += clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS &&
                   use(device) == CL_SUCCESS;
    }
    printf("GETS %d\n", working);
    fflush(stdout);
    if (argc < 2 || !argv[1][0])
        pause();
    return !working;
}
