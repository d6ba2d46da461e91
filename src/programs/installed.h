/* Where the known programs are. */
#pragma once

#include "model/known-program.h"
#include "os/machine.h"

/* The next two return NULL where there is none. A name is an id, a title or a module, in any letter case. */
const OcsKnownProgram *ocs_known_by_name(const char *name);
const OcsKnownProgram *ocs_known_by_file(const char *path);
/* Adds each installation: its own, then a Flatpak and a Snap. Only the place is filled. */
void ocs_find_installations(const OcsKnownProgram *known, GHashTable *install_folders, const OcsSystem *system,
                            const OcsUser *user, GPtrArray *programs);
OcsProgram *ocs_programs_add(GPtrArray *programs, const char *id, const char *path);
