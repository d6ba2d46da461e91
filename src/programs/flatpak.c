#include "programs/flatpak.h"

#include "base/text.h"
#include "os/services.h"
#include "programs/inside.h"

static void prepare(const OcsEntrance *entrance, OcsQuestion *question, const GPtrArray *adjustments)
{
    question->launcher = ocs_os_enter_flatpak(((const OcsSandbox *)entrance->place)->id, adjustments);
}

static GPtrArray *list_candidates(const OcsEntrance *entrance, const OcsSandbox *sandbox)
{
    GPtrArray *candidates = ocs_records_new();
    g_autofree char *drivers = ocs_list_rusticl_drivers(entrance, sandbox->rusticl_drivers);
    ocs_adjustments_add(candidates, OCS_ADJUST_GPUS, "dri", "");
    if (*drivers)
        ocs_adjustments_add(candidates, OCS_ADJUST_SET, "RUSTICL_ENABLE", drivers);
    /* These name the host's files, which are not there inside. */
    OCS_EACH (const OcsVariable, variable, entrance->facts->variables) {
        if (variable->present && ocs_text_matches(variable->name, "^(OCL_ICD|OPENCL)_"))
            ocs_adjustments_add(candidates, OCS_ADJUST_UNSET, variable->name, variable->value);
    }
    ocs_adjustments_add(candidates, OCS_ADJUST_LIFT, "all", "--device=all");
    return candidates;
}

gboolean ocs_flatpak_probe(OcsSandbox *sandbox, const OcsFacts *facts, const OcsCollector *collector, GError **error)
{
    const OcsEntrance entrance = {collector, facts, prepare, sandbox};
    g_autoptr(GPtrArray) candidates = list_candidates(&entrance, sandbox);
    g_autoptr(GPtrArray) launcher = ocs_os_enter_flatpak(sandbox->id, candidates);
    if (!launcher || sandbox->probe->outcome != OCS_PROBE_NOT_RUN)
        return TRUE;
    if (!ocs_probe_inside(&entrance, sandbox->probe, error))
        return FALSE;
    sandbox->entered = *sandbox->probe->stage != '\0';
    return !sandbox->entered || ocs_find_cure(&entrance, sandbox->probe, candidates, sandbox->cure, error);
}
