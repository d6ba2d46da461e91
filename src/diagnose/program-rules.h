/* What the rules about one program share. */
#pragma once

#include "diagnose/conditions.h"
#include "diagnose/rules.h"

/* Whether a loader of a program's own would list the device. */
gboolean ocs_loader_reaches(const OcsDiagnosis *diagnosis, const OcsOwnLoader *loader, const OcsDevice *device);
void ocs_check_own_loader(OcsDiagnosis *diagnosis, const OcsOwnLoader *loader);
void ocs_check_sandbox(OcsDiagnosis *diagnosis, const OcsSandbox *sandbox);
/* Adds the devices that the service gets, and a finding for what keeps it from the others. */
void ocs_check_service(OcsDiagnosis *diagnosis, const OcsProgram *program, GPtrArray *devices);
void ocs_check_service_restart(OcsDiagnosis *diagnosis, const OcsProgram *program);
/* The device that its demands and switches let it use, or NULL. `devices` has the GPUs first. With `explained`, another
 * finding says why a better device is missing. */
const OcsDevice *ocs_check_choice(OcsDiagnosis *diagnosis, OcsSituation *situation, const GPtrArray *devices,
                                  gboolean explained);
/* Whether it does without OpenCL and that is no fault, with a note if so. */
gboolean ocs_check_exemption(OcsDiagnosis *diagnosis, const OcsProgram *program);
/* Whether a build of it that has OpenCL is worth advising. */
gboolean ocs_program_would_accept_gpu(const OcsFacts *facts, const OcsProgram *program);
/* What its own test showed. That outranks the findings so far, and may drop them. With `explained`, a problem of the
 * system's says why it fails. */
void ocs_check_self_test(OcsDiagnosis *diagnosis, const OcsProgram *program, gboolean on_cpu, gboolean explained);
