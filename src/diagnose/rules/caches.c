/* Runtimes that fail with the user's cache folder, and pass with an empty one. */
#include "diagnose/rules.h"

#include <glib/gi18n.h>

gboolean ocs_cache_is_to_blame(const OcsFacts *facts, const OcsRuntime *runtime)
{
    const OcsTrial *trial = ocs_facts_find_trial(facts, OCS_TRIAL_FRESH_CACHE, runtime->path);
    return trial && ocs_probe_has_more(trial->probe, runtime->probe);
}

static void report_cache(OcsDiagnosis *diagnosis, const OcsRuntime *runtime, const OcsTrial *trial)
{
    const gboolean stops = ocs_probe_has_more(trial->probe, diagnosis->facts->probe);
    OcsFinding *finding = ocs_find(
        diagnosis, OCS_FINDING_CACHE_UNUSABLE, ocs_severity_if(diagnosis, stops, runtime->bits),
        _("The runtime %s cannot use the cache folder %s"), ocs_runtime_title(diagnosis, runtime->path), trial->value);
    ocs_set(&finding->consequence, _("Programs do not get its devices."));
    OCS_EACH (const OcsDevice, device, trial->probe->devices) {
        if (device->test != OCS_TEST_PASSED)
            continue;
        ocs_strings_add_printf(finding->evidence, _("With an empty cache folder, a kernel passes on %s"), device->name);
        ocs_strings_add(diagnosis->blamed, device->gpu);
    }
    ocs_finding_cite_probe(finding, runtime->probe);
    ocs_finding_remedy(finding,
                       _("Check that %s owns that folder and all that is in it, and that its disk has room and "
                         "lets programs run. If so, rename the runtime's own folder in it. Or set "
                         "XDG_CACHE_HOME to another folder."),
                       diagnosis->facts->system->user);
}

void ocs_check_caches(OcsDiagnosis *diagnosis)
{
    const OcsFacts *facts = diagnosis->facts;
    OCS_EACH (const OcsRuntime, runtime, facts->runtimes) {
        if (ocs_cache_is_to_blame(facts, runtime))
            report_cache(diagnosis, runtime, ocs_facts_find_trial(facts, OCS_TRIAL_FRESH_CACHE, runtime->path));
    }
}
