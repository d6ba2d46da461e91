#pragma once

#include "collect/batch.h"
#include "collect/logins.h"

/* Where programs get less than they should, changes one thing at a time to see what brings it back. */
gboolean ocs_run_trials(OcsBatch *batch, OcsFacts *facts, OcsLogins *logins, GError **error);
