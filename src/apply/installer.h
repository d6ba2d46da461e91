/* Running a vendor's installer, and telling how it went. */
#pragma once

#include "apply/making.h"

/* Fails with OCS_ERROR_UNSURE where neither its code nor its log tells. */
gboolean ocs_run_installer(const OcsActor *actor, const OcsProduct *product, const char *path, GError **error);
