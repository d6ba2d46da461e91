/* The system's package manager. Windows has none: there, nothing is available and every change fails. */
#pragma once

#include "base/progress.h"
#include "model/run.h"

/* Fills the manager's name, and whether it can be used. */
void ocs_packages_describe(OcsSystem *system);
/* The installed package whose copy of a library is gone or damaged, or NULL. */
char *ocs_packages_find_owner(const char *library);
/* Adds each package's installed and available versions to the facts. */
void ocs_packages_query(OcsFacts *facts, const GPtrArray *names);

/* Fills the files that the runtime's packages have lost. */
void ocs_packages_find_losses(OcsRuntime *runtime);

/* The bytes that installing them would download, or 0 where that is not known. */
gint64 ocs_packages_measure(const GPtrArray *names);

gboolean ocs_packages_refresh(const OcsProgress *progress, GError **error);
/* Simulates installing packages, by name or from files, and notes in `change` what that would add. Refuses a
 * transaction that removes anything. */
gboolean ocs_packages_plan(const GPtrArray *wanted, OcsChange *change, GError **error);
gboolean ocs_packages_install(const GPtrArray *wanted, const OcsProgress *progress, GError **error);
/* Refuses packages that are not installed. */
gboolean ocs_packages_reinstall(const GPtrArray *names, const OcsProgress *progress, GError **error);
/* Removes what a change added, but for packages that something else has come to need: those go to `kept`. */
gboolean ocs_packages_remove(const OcsChange *change, GPtrArray *kept, const OcsProgress *progress, GError **error);
