/* The system's package manager. Windows has none: there, nothing is available and every change fails. */
#pragma once

#include "model/progress.h"
#include "model/run.h"

/* Adds each package's installed and available versions to the facts. */
void ocs_os_query_packages(OcsFacts *facts, const GPtrArray *names);

/* Fills the files that the runtime's packages have lost. */
void ocs_os_find_losses(OcsRuntime *runtime);

/* The bytes that installing them would download, or 0 where that is not known. */
gint64 ocs_os_measure_packages(const GPtrArray *names);

gboolean ocs_os_refresh_packages(const OcsProgress *progress, GError **error);
/* Simulates installing packages, by name or from files, and notes in `change` what that would add. Refuses a
 * transaction that removes anything. */
gboolean ocs_os_plan_packages(const GPtrArray *wanted, OcsChange *change, GError **error);
gboolean ocs_os_install_packages(const GPtrArray *wanted, const OcsProgress *progress, GError **error);
/* Refuses packages that are not installed. */
gboolean ocs_os_reinstall_packages(const GPtrArray *names, const OcsProgress *progress, GError **error);
/* Removes what a change added, but for packages that something else has come to need: those go to `kept`. */
gboolean ocs_os_remove_packages(const OcsChange *change, GPtrArray *kept, const OcsProgress *progress, GError **error);
