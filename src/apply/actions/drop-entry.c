/* Takes the entry `product` out of the list variable `target` in `value`, a login file or one of Windows' environments.
 */
#include "apply/action.h"
#include "apply/edits.h"

#include "apply/variables.h"
#include "base/text.h"
#include <glib/gi18n.h>

static void describe(OcsStep *step, const OcsFacts *facts G_GNUC_UNUSED, const OcsCatalog *catalog G_GNUC_UNUSED)
{
    ocs_step_summarize(step, _("Take %s out of %s in %s"), step->product, step->target, step->value);
    ocs_describe_variable_edit(step);
}

static gboolean expand(const OcsStep *step, const OcsActor *actor, GPtrArray *changes, GError **error)
{
    return ocs_variable_is_list(step->target) && *step->product
               ? ocs_edit_variable(step, step->product, actor, changes, error)
               : ocs_refuse_step(error);
}

const OcsActionClass ocs_action_drop_entry = {
    .name = "drop-entry",
    .phase = OCS_PHASE_ENVIRONMENT,
    .scopes = OCS_FOR_SYSTEM | OCS_FOR_USER,
    .describe = describe,
    .expand = expand,
    .key = ocs_variable_edit_key,
};
