/* Taking one change back. */
#pragma once

#include "apply/change.h"
#include "os/machine.h"

/* `user` is NULL in the helper. `position` is the change's in the run. */
OcsReverted ocs_revert(const OcsReverting *reverting, guint position, const OcsUser *user, GError **error);
