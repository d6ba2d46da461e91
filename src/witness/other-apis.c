/* Kernels that are started through CUDA or HIP. Only a program that calls the driver's library itself is seen, as one
 * that offers several APIs does. */
#include "witness/calls.h"

#include <string.h>
#include <strings.h>

#define NAME_SIZE 256

typedef struct {
    const char *name;
    const char *files[2]; /* how their names begin */
    const char *symbols[3];
    WitnessAnyFunction launch;
    int (*find_device)(int *device);
    int (*name_device)(char *name, int room, int device);
    unsigned long owner; /* there is one stand-in, so a second copy of the library is left alone */
    atomic_ullong said;  /* a bit for each device */
} Api;

static Api apis[] = {
    {.name = "CUDA",
     .files = {"libcuda.so", "nvcuda.dll"},
     .symbols = {"cuLaunchKernel", "cuCtxGetDevice", "cuDeviceGetName"}},
    {.name = "HIP",
     .files = {"libamdhip64.so", "amdhip64"},
     .symbols = {"hipModuleLaunchKernel", "hipGetDevice", "hipDeviceGetName"}},
};

static void *note_launch(Api *api, void *result)
{
    int device = 0;
    if ((int)(intptr_t)result != 0 || api->find_device(&device) != 0)
        return result;
    const unsigned long long bit = 1ULL << (device & 63);
    char name[NAME_SIZE] = "";
    if (!(atomic_fetch_or(&api->said, bit) & bit) && api->name_device(name, sizeof name - 1, device) == 0)
        witness_say("kernel", name, "gpu", api->name);
    return result;
}

static void *launch_on_cuda(WITNESS_PARAMETERS)
{
    return note_launch(&apis[0], apis[0].launch(a, b, c, d, e, f, g, h, i, j, k));
}

static void *launch_on_hip(WITNESS_PARAMETERS)
{
    return note_launch(&apis[1], apis[1].launch(a, b, c, d, e, f, g, h, i, j, k));
}

void witness_adopt_other_api(void *library, const char *path, const WitnessExports *exports)
{
    static const WitnessAnyFunction stand_ins[] = {launch_on_cuda, launch_on_hip};
    const char *file = witness_base_name(path);
    for (size_t i = 0; sizeof(void *) == 8 && i < sizeof apis / sizeof *apis; i++) {
        Api *api = &apis[i];
        if (strncasecmp(file, api->files[0], strlen(api->files[0])) != 0 &&
            strncasecmp(file, api->files[1], strlen(api->files[1])) != 0)
            continue;
        if (api->owner && api->owner != witness_hash(path))
            continue;
        api->owner = witness_hash(path);
        api->launch = (WitnessAnyFunction)exports->find(library, api->symbols[0]);
        api->find_device = (__typeof__(api->find_device))exports->find(library, api->symbols[1]);
        api->name_device = (__typeof__(api->name_device))exports->find(library, api->symbols[2]);
        if (api->launch && api->find_device && api->name_device)
            exports->replace(library, api->symbols[0], (WitnessFunction)stand_ins[i]);
    }
}
