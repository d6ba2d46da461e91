/* What a device has shown beyond the first kernel: the functional tests, and its speed. */
#pragma once

#include "model/probe.h"

typedef struct {
    OcsRecord record;
    OcsFunction name;
    OcsTest result;
    char *stage; /* where it stopped */
    char *error;
    char *log; /* the compiler's, also of a build that worked */
} OcsProof;
OCS_DECLARE_RECORD(OcsProof, ocs_proof)

extern const char *const ocs_function_names[];
extern const char *const ocs_result_names[];

gboolean ocs_function_is_speed(OcsFunction function);
/* Failed, or could not be checked. */
gboolean ocs_proof_fell_short(const OcsProof *proof);
/* NULL for a test that was not begun. */
OcsProof *ocs_device_find_proof(const OcsDevice *device, OcsFunction function);
/* The first that failed, or else the first that could not be checked, or NULL. */
const OcsProof *ocs_device_find_worst(const OcsDevice *device);
/* The first kernel and the further tests together. */
OcsTest ocs_device_conclude(const OcsDevice *device);
/* The devices, each with that conclusion as its test. */
json_t *ocs_devices_to_json(const OcsProbe *probe);

/* `measure` is the compute or the bandwidth. 0 where it was not measured. */
double ocs_device_speed(const OcsDevice *device, OcsFunction measure);
double ocs_probe_best_speed(const OcsProbe *probe, OcsFunction measure);

const char *ocs_function_describe(OcsFunction function);
/* With its unit. */
char *ocs_speed_describe(double speed, OcsFunction measure);
