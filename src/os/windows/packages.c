/* Windows has no package manager that carries OpenCL runtimes: no package is available, and no change can be made. */
#include "os/packages.h"

#include "model/error.h"

#include <glib/gi18n.h>

static gboolean refuse(GError **error)
{
    return ocs_fail(error, OCS_ERROR_REFUSED, _("This system has no package manager that OpenCL Setup knows."));
}

void ocs_os_query_packages(OcsFacts *facts G_GNUC_UNUSED, const GPtrArray *names G_GNUC_UNUSED)
{
}

void ocs_os_find_losses(OcsRuntime *runtime G_GNUC_UNUSED)
{
}

gboolean ocs_os_refresh_packages(const OcsProgress *progress G_GNUC_UNUSED, GError **error)
{
    return refuse(error);
}

gboolean ocs_os_plan_packages(const GPtrArray *wanted G_GNUC_UNUSED, OcsChange *change G_GNUC_UNUSED, GError **error)
{
    return refuse(error);
}

gboolean ocs_os_install_packages(const GPtrArray *wanted G_GNUC_UNUSED, const OcsProgress *progress G_GNUC_UNUSED,
                                 GError **error)
{
    return refuse(error);
}

gboolean ocs_os_reinstall_packages(const GPtrArray *names G_GNUC_UNUSED, const OcsProgress *progress G_GNUC_UNUSED,
                                   GError **error)
{
    return refuse(error);
}

gboolean ocs_os_remove_packages(const OcsChange *change G_GNUC_UNUSED, GPtrArray *kept G_GNUC_UNUSED,
                                const OcsProgress *progress G_GNUC_UNUSED, GError **error)
{
    return refuse(error);
}

gint64 ocs_os_measure_packages(const GPtrArray *names G_GNUC_UNUSED)
{
    return 0;
}
