#include "witness/choice.h"

#include "witness/witness.h"

#include <stdio.h>
#include <string.h>

#define MAX_LISTED 64
#define NAME_SIZE 1024

static cl_device_id find_on_platform(const WitnessChoice *choice, cl_platform_id platform, const char *wanted)
{
    char name[NAME_SIZE] = "";
    char start[3 * OCS_CHOICE_NAME_SIZE];
    choice->platform_info(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    const int length = snprintf(start, sizeof start, "%s/", ocs_choice_squeeze(name, (char[OCS_CHOICE_NAME_SIZE]){0}));
    cl_device_id devices[MAX_LISTED] = {0};
    /* The other runtimes are not woken. */
    if (strncmp(wanted, start, (size_t)length) == 0)
        choice->list_devices(platform, CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, NULL);
    for (int i = 0, namesakes = 0; i < MAX_LISTED && devices[i]; i++) {
        memset(name, 0, sizeof name);
        choice->device_info(devices[i], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        const int end = length + snprintf(start + length, sizeof start - (size_t)length, "%s/",
                                          ocs_choice_squeeze(name, (char[OCS_CHOICE_NAME_SIZE]){0}));
        char number[16];
        snprintf(number, sizeof number, "%d", namesakes);
        if (strncmp(wanted, start, (size_t)end) != 0)
            continue;
        if (strcmp(wanted + end, number) == 0)
            return devices[i];
        namesakes++;
    }
    return NULL;
}

/* Two threads may both look, and find the same. */
static bool has_device(WitnessChoice *choice)
{
    if (choice->has_looked)
        return choice->device;
    const char *value = witness_variable(OCS_CHOICE_VARIABLE);
    char wanted[3 * OCS_CHOICE_NAME_SIZE];
    snprintf(wanted, sizeof wanted, "%s", value ? value : "");
    cl_platform_id platforms[MAX_LISTED] = {0};
    if (*wanted && choice->list_platforms && choice->list_devices && choice->platform_info && choice->device_info)
        choice->list_platforms(MAX_LISTED, platforms, NULL);
    for (int i = 0; i < MAX_LISTED && platforms[i] && !choice->device; i++) {
        cl_device_id device = find_on_platform(choice, platforms[i], wanted);
        if (device) {
            choice->platform = platforms[i];
            choice->device = device;
        }
    }
    choice->has_looked = true;
    return choice->device;
}

static bool is_of_type(const WitnessChoice *choice, cl_device_type wanted)
{
    cl_device_type type = 0;
    choice->device_info(choice->device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return wanted & (type | CL_DEVICE_TYPE_DEFAULT);
}

cl_int witness_list_platforms(WitnessChoice *choice, cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    const bool is_valid = platforms ? room > 0 : count != NULL;
    if (!is_valid || !has_device(choice))
        return choice->list_platforms(room, platforms, count);
    if (platforms)
        *platforms = choice->platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int witness_list_devices(WitnessChoice *choice, cl_platform_id platform, cl_device_type type, cl_uint room,
                            cl_device_id *devices, cl_uint *count)
{
    const bool is_valid = type && (devices ? room > 0 : count != NULL);
    if (!is_valid || !has_device(choice))
        return choice->list_devices(platform, type, room, devices, count);
    const bool fits = (!platform || platform == choice->platform) && is_of_type(choice, type);
    if (devices && fits)
        *devices = choice->device;
    if (count)
        *count = fits;
    return fits ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_context witness_open_type(WitnessChoice *choice, const cl_context_properties *properties, cl_device_type type,
                             WitnessNotify notify, void *data, cl_int *code)
{
    if (!type || !has_device(choice))
        return choice->open_type(properties, type, notify, data, code);
    if (is_of_type(choice, type))
        return choice->open_devices(properties, 1, &(cl_device_id){choice->device}, notify, data, code);
    if (code)
        *code = CL_DEVICE_NOT_FOUND;
    return NULL;
}
