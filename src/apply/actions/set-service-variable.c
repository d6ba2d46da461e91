/* Gives the unit `product` the variable `target` with that `value`. */
#include "apply/action.h"
#include "apply/edits.h"
#include "apply/making.h"
#include "base/error.h"
#include "base/text.h"
#include "os/services.h"
#include <glib/gi18n.h>

static char *drop_in(const OcsStep *step)
{
    return g_strdup_printf("/etc/systemd/system/%s.d/opencl-setup-%s.conf", step->product, step->target);
}

static void describe(OcsStep *step, const OcsFacts *facts G_GNUC_UNUSED, const OcsCatalog *catalog G_GNUC_UNUSED)
{
    ocs_step_summarize(step, _("Set %s=%s for %s"), step->target, step->value, step->product);
    g_ptr_array_add(step->details, drop_in(step));
}

#ifndef G_OS_WIN32
static gboolean expand(const OcsStep *step, const OcsActor *actor G_GNUC_UNUSED, GPtrArray *changes, GError **error)
{
    g_autoptr(OcsService) service = ocs_service_new();
    if (ocs_name_index((const char *const[]){OCS_SERVICE_VARIABLES}, step->target) < 0 ||
        !ocs_text_matches(step->value, "^[\\w,:.]+\\z"))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s cannot be set to “%s”."), step->target, step->value);
    if (!ocs_os_read_program_unit(step->product, service))
        return ocs_refuse_step(error);
    g_autofree char *path = drop_in(step);
    g_autofree char *text = g_strdup_printf(OCS_OUR_MARK "\n[Service]\nEnvironment=%s=%s\n", step->target, step->value);
    ocs_add_folders_for(changes, path);
    ocs_add_text_file(changes, path, text, NULL);
    return TRUE;
}
#endif

const OcsActionClass ocs_action_set_service_variable = {
    .name = "set-service-variable",
    .phase = OCS_PHASE_ENVIRONMENT,
    .scopes = OCS_FOR_SYSTEM,
    .describe = describe,
    .expand = OCS_ON_LINUX(expand),
};
