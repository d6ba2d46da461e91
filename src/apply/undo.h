/* Taking a run back, in any order with the others. */
#pragma once

#include "apply/making.h"

/* Goes on past what is blocked, and then fails with every reason. `at_once` is for a rollback. */
gboolean ocs_undo_run(const OcsActor *actor, gboolean at_once, GError **error);
/* Takes back what an interrupted attempt at the step under way has left. */
gboolean ocs_undo_attempt(const OcsActor *actor, GError **error);
/* Takes back the finished step that the actor names, and leaves the rest of the run. */
gboolean ocs_undo_step(const OcsActor *actor, GError **error);
