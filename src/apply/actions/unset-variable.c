/* Switches the variable `target` off in `value`, a login file or one of Windows' two environments.
 * `product` is what it was set to. */
#include "apply/action.h"
#include "apply/edits.h"
#include "apply/variables.h"
#include "base/text.h"
#include <glib/gi18n.h>

static void describe(OcsStep *step, const OcsFacts *facts G_GNUC_UNUSED, const OcsCatalog *catalog G_GNUC_UNUSED)
{
    ocs_step_summarize(step, _("Switch off %s in %s"), step->target, step->value);
    ocs_describe_variable_edit(step);
}

static gboolean expand(const OcsStep *step, const OcsActor *actor, GPtrArray *changes, GError **error)
{
    return ocs_edit_variable(step, NULL, actor, changes, error);
}

const OcsActionClass ocs_action_unset_variable = {
    .name = "unset-variable",
    .phase = OCS_PHASE_ENVIRONMENT,
    .scopes = OCS_FOR_SYSTEM | OCS_FOR_USER,
    .describe = describe,
    .expand = expand,
    .key = ocs_variable_edit_key,
};
