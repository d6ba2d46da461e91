/* Switches `target` back on. On Linux, `value` is the file's name once it is. */
#include "apply/edits.h"
#include "apply/vendors.h"

#include <glib/gi18n.h>

static void describe(OcsStep *step, const OcsFacts *facts G_GNUC_UNUSED, const OcsCatalog *catalog G_GNUC_UNUSED)
{
    ocs_step_summarize(step, _("Switch %s back on"), step->target);
}

static gboolean expand(const OcsStep *step, const OcsActor *actor G_GNUC_UNUSED, GPtrArray *changes, GError **error)
{
    return ocs_vendors_enable(changes, step->target, step->value, step->bits, error);
}

const OcsActionClass ocs_action_enable = {
    .name = "enable",
    .phase = OCS_PHASE_SWITCHES,
    .scopes = OCS_FOR_SYSTEM,
    .describe = describe,
    .expand = expand,
    .key = ocs_switch_key,
};
