/* The cache folder `target`, which systemd makes for a service once a drop-in names it. */
#include "apply/change.h"
#include "base/text.h"
#include "os/linux/command.h"

static OcsReverted revert(const OcsChange *change, const OcsReverting *reverting G_GNUC_UNUSED, GError **error)
{
    /* That of a dynamic user lies there, behind a link. */
    g_autofree char *private = g_build_filename("/var/cache/private", ocs_base_name(change->target), NULL);
    return ocs_remove_services_folder(change->target, error) && ocs_remove_services_folder(private, error)
               ? OCS_RESTORED
               : OCS_BLOCKED;
}

const OcsChangeClass ocs_change_service_cache = {
    .name = "service-cache",
    .revert = revert,
};
