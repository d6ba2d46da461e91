/* Reads what decides whether an installed program gets a device. It looks at a handful of files, and runs none. */
#pragma once

#include "collect/imports.h"
#include "os/places.h"

/* Fills the files that hold its OpenCL code, and whether it was built without any. */
void ocs_program_find_parts(OcsProgram *program, const OcsResolver *resolver, const OcsUser *user);
/* After that, for each: the settings, variables, loader and unit. */
void ocs_programs_describe(const GPtrArray *programs, const OcsResolver *resolver, const OcsUser *user);
