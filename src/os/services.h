/* Programs that the system starts under an account of their own. Only systemd's are read. */
#pragma once

#include "os/machine.h"

/* What a repair may give a unit: these only ever make a runtime serve a GPU. Ends with NULL. */
#define OCS_SERVICE_VARIABLES "RUSTICL_ENABLE", "HSA_OVERRIDE_GFX_VERSION", "ROC_ENABLE_PRE_VEGA", NULL

/* Fills what the unit's files say. FALSE where there is no such unit. */
gboolean ocs_os_read_unit(const char *unit, OcsService *service);
/* The same for one that a repair may touch: a known program's, or one that is enabled, has an account of its own and is
 * no part of systemd. */
gboolean ocs_os_read_program_unit(const char *unit, OcsService *service);
/* The enabled unit that starts that file under an account other than root, or NULL. */
char *ocs_os_find_unit(const char *program);
/* Fills the nodes that are denied to it, and whether it runs. Returns its account, or NULL where this process cannot
 * act as that. */
OcsUser *ocs_os_read_service(OcsService *service, const OcsFacts *facts);
