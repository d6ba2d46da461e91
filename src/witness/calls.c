/* A stand-in for each watched function of each loader: a process can have several, as Python's wheels bring their own.
 */
#include "witness/calls.h"

#define MAX_LOADERS 4
#define MAX_ARGUMENTS 11

static WitnessLoader loaders[MAX_LOADERS];
static WitnessChoice choices[MAX_LOADERS];
static const char *volatile current_call = "";

static inline void *call_loader(const WitnessLoader *loader, WitnessCall call, const WitnessWord *words)
{
    if (call == CALL_clGetPlatformIDs)
        return (void *)(intptr_t)witness_list_platforms(loader->choice, (cl_uint)words[0].number, words[1].pointer,
                                                        words[2].pointer);
    if (call == CALL_clGetDeviceIDs)
        return (void *)(intptr_t)witness_list_devices(loader->choice, words[0].pointer, words[1].number,
                                                      (cl_uint)words[2].number, words[3].pointer, words[4].pointer);
    if (call == CALL_clCreateContextFromType)
        return witness_open_type(loader->choice, words[0].pointer, words[1].number, (WitnessNotify)words[2].pointer,
                                 words[3].pointer, words[4].pointer);
    return ((WitnessAnyFunction)loader->real[call])(
        words[0].pointer, words[1].pointer, words[2].pointer, words[3].pointer, words[4].pointer, words[5].pointer,
        words[6].pointer, words[7].pointer, words[8].pointer, words[9].pointer, words[10].pointer);
}

static inline void *pass_on(const WitnessLoader *loader, WitnessCall call, const char *name, int count, bool creates,
                            WitnessWord *words)
{
    cl_int code = CL_SUCCESS;
    if (creates && !words[count - 1].pointer)
        words[count - 1].pointer = &code;
    if (call == CALL_clCreateProgramWithBinary || call == CALL_clCreateProgramWithSource)
        witness_note_program(call, words);
    else if (call == CALL_clEnqueueNDRangeKernel || call == CALL_clEnqueueTask)
        witness_keep_last_kernel(words[1].pointer);
    current_call = name;
    void *result = call_loader(loader, call, words);
    current_call = "";
    code = !creates                               ? (cl_int)(intptr_t)result
           : result && call != CALL_clLinkProgram ? CL_SUCCESS
                                                  : *(const cl_int *)words[count - 1].pointer;
    witness_note_call(loader, call, name, words, result, code);
    return result;
}

#define STAND_IN(loader, name, count, creates)                                                      \
    static void *name##_##loader(WITNESS_PARAMETERS)                                                \
    {                                                                                               \
        WitnessWord words[MAX_ARGUMENTS] = {{a}, {b}, {c}, {d}, {e}, {f}, {g}, {h}, {i}, {j}, {k}}; \
        return pass_on(&loaders[loader], CALL_##name, #name, count, creates, words);                \
    }
#define ADDRESS(loader, name, count, creates) (WitnessFunction) name##_##loader,
#define NAME(loader, name, count, creates) #name,

// clang-format off
WITNESS_CALLS(STAND_IN, 0)
WITNESS_CALLS(STAND_IN, 1)
WITNESS_CALLS(STAND_IN, 2)
WITNESS_CALLS(STAND_IN, 3)
static const WitnessFunction stand_ins[MAX_LOADERS][CALL_COUNT] = {
    {WITNESS_CALLS(ADDRESS, 0)}, {WITNESS_CALLS(ADDRESS, 1)}, {WITNESS_CALLS(ADDRESS, 2)}, {WITNESS_CALLS(ADDRESS, 3)}};
// clang-format on

const char *witness_current_call(void)
{
    return current_call;
}

static void say_variables(void)
{
    static const char *const names[] = {"OCL_ICD_VENDORS",      "OCL_ICD_FILENAMES",    "OPENCL_VENDOR_PATH",
                                        "OPENCL_LAYERS",        "RUSTICL_ENABLE",       "POCL_DEVICES",
                                        "LD_LIBRARY_PATH",      "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL",
                                        "ROCR_VISIBLE_DEVICES", OCS_CHOICE_VARIABLE};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = witness_variable(names[i]);
        if (value)
            witness_say("variable", names[i], value, NULL);
    }
}

/* A loader that is closed and opened again takes its old place. */
static int find_place(const char *path)
{
    static unsigned long owners[MAX_LOADERS];
    const unsigned long hash = witness_hash(path);
    for (int place = 0; place < MAX_LOADERS; place++) {
        if (!owners[place] || owners[place] == hash) {
            owners[place] = hash;
            return place;
        }
    }
    return -1;
}

bool witness_adopt_functions(void *library, const char *path, const WitnessExports *exports)
{
    static const char *const names[] = {WITNESS_CALLS(NAME, 0)};
    const int place = sizeof(void *) == 8 ? find_place(path) : -1;
    bool sees_calls = false;
    if (place >= 0) {
        WitnessLoader *loader = &loaders[place];
#define FIND(member, name) loader->member = (__typeof__(loader->member))exports->find(library, #name)
        FIND(platform_info, clGetPlatformInfo);
        FIND(device_info, clGetDeviceInfo);
        FIND(context_info, clGetContextInfo);
        FIND(queue_info, clGetCommandQueueInfo);
        FIND(program_info, clGetProgramInfo);
        FIND(build_info, clGetProgramBuildInfo);
        FIND(buffer_info, clGetMemObjectInfo);
        FIND(kernel_info, clGetKernelInfo);
        FIND(group_info, clGetKernelWorkGroupInfo);
        loader->choice = &choices[place];
        *loader->choice = (WitnessChoice){.platform_info = loader->platform_info, .device_info = loader->device_info};
        FIND(choice->list_platforms, clGetPlatformIDs);
        FIND(choice->list_devices, clGetDeviceIDs);
        FIND(choice->open_devices, clCreateContext);
        FIND(choice->open_type, clCreateContextFromType);
        for (int call = 0; call < CALL_COUNT; call++) {
            loader->real[call] = exports->find(library, names[call]);
            sees_calls |= loader->real[call] && exports->replace(library, names[call], stand_ins[place][call]);
        }
    }
    return sees_calls;
}

void witness_adopt_loader(void *library, const char *path, const WitnessExports *exports)
{
    witness_say("loader", path, witness_adopt_functions(library, path, exports) ? "calls" : NULL, NULL);
    say_variables();
}
