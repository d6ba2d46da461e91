/* A folder and its mode. It is removed only when empty. */
#include "apply/change.h"
#include "os/state.h"

static gboolean read_folder(const OcsChange *change, OcsState *state, GError **error)
{
    return ocs_os_read_folder(change->target, state, error);
}

static gboolean write_folder(const OcsChange *change, const OcsState *state, GError **error)
{
    return ocs_os_write_folder(change->target, state, error);
}

const OcsChangeClass ocs_change_folder = {
    .name = "folder",
    .traits = OCS_CHANGE_ON_DISK | OCS_CHANGE_HOLDS_OTHERS,
    .is_personal = ocs_change_is_of_own_file,
    .read = read_folder,
    .write = write_folder,
};
