#include "apply/action.h"

#include "base/text.h"

#define CLASS_OF(name) &ocs_action_##name,
#ifdef OCS_HELPER
static const OcsActionClass *const actions[] = {OCS_EACH_HELPER_ACTION(CLASS_OF)};
#else
static const OcsActionClass *const actions[] = {OCS_EACH_ACTION(CLASS_OF)};
#endif

const OcsActionClass *ocs_action_of(const OcsStep *step)
{
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++) {
        if (g_str_equal(actions[i]->name, step->kind))
            return actions[i];
    }
    return NULL;
}

char *ocs_step_key(const OcsStep *step)
{
    const OcsActionClass *action = ocs_action_of(step);
    if (action && action->key)
        return action->key(step);
    g_autofree char *packages = ocs_strings_join(step->packages, " ");
    return g_strdup_printf("%s %d %d %s\n%s\n%s", step->kind, (int)step->scope, (int)step->bits, step->target,
                           step->value, *packages ? packages : step->product);
}
