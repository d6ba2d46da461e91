/* Changing the machine. The journal decides when; these only know how. */
#pragma once

#include "base/progress.h"
#include "model/run.h"
#include "os/machine.h"

/* Checks a step that changes settings against the safety rules, and adds its changes to `changes`, each with the state
 * that it should have after. `user` is NULL in the helper. */
gboolean ocs_os_expand_step(const OcsStep *step, const OcsUser *user, GPtrArray *changes, GError **error);

/* Adds the change that creates a folder, unless it is there. */
void ocs_os_add_new_folder(GPtrArray *changes, const char *folder);

gboolean ocs_os_read_state(const OcsChange *change, OcsState *state, GError **error);
/* Atomic and durable. Fails with OCS_ERROR_REFUSED where a folder or key that is to go holds something, or where the
 * one to write in is gone. */
gboolean ocs_os_write_state(const OcsChange *change, const OcsState *state, GError **error);

/* Whether it is a change that a user's own journal may hold. An administrator may be the one to undo it. */
gboolean ocs_os_is_personal(const OcsChange *change);
/* Makes this thread reach files as that user; NULL switches back. */
void ocs_os_act_as(const OcsUser *user);

/* Creates a folder that only its scope's owner can write, or checks that an existing one is so. */
gboolean ocs_os_make_state_folder(const char *folder, OcsScope scope, GError **error);
/* Creates a folder inside the system's state folder that ordinary users cannot even read. */
gboolean ocs_os_make_private_folder(const char *folder, GError **error);
/* Waits a while for whatever holds it open. */
gboolean ocs_os_rename(const char *from, const char *to, GError **error);

typedef struct OcsLock OcsLock;
/* Fails with OCS_ERROR_BUSY at once where it is held. It ends with the process. */
OcsLock *ocs_os_lock(const char *path, GError **error);
void ocs_os_unlock(OcsLock *lock);
