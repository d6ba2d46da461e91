/* The kind of a change in a journal, and what all kinds have in common. */
#pragma once

#include "apply/change.h"
#include "os/machine.h"

/* NULL for a kind that only a later release knows, or only the other system. */
const OcsChangeClass *ocs_change_class(const OcsChange *change);
gboolean ocs_change_has_trait(const OcsChange *change, OcsChangeTraits trait);
/* Whether it only made room for other changes. */
gboolean ocs_change_is_incidental(const OcsChange *change);
/* Whether the thing is known to be in that state now. */
gboolean ocs_change_is_at(const OcsChange *change, const OcsState *state);
/* Refuses what a user's journal may not hold. `user` is NULL in the helper. */
gboolean ocs_change_check_scope(const OcsChange *change, const OcsUser *user, GError **error);
/* Refuses a folder that has come into a user's hands, where a link could steer the helper. */
gboolean ocs_change_check_place(const OcsChange *change, const OcsUser *user, GError **error);
/* Clears away what an interrupted write has left. */
gboolean ocs_change_settle(const OcsChange *change, GError **error);
