/* A device that sometimes works. No trial can then show a cause. */
#include "diagnose/rules.h"
#include <glib/gi18n.h>

static const char *find_name(const OcsFacts *facts, const OcsProbe *repeat)
{
    OCS_EACH (const OcsDevice, device, facts->probe->devices) {
        if ((device->test == OCS_TEST_PASSED) != ocs_probe_serves(repeat, device))
            return device->name;
    }
    OCS_EACH (const OcsDevice, device, repeat->devices) {
        if (!ocs_probe_serves(facts->probe, device))
            return device->name;
    }
    return "OpenCL";
}

static void cite_failures(OcsFinding *finding, const OcsProbe *probe)
{
    ocs_finding_cite_probe(finding, probe);
    OCS_EACH (const OcsDevice, device, probe->devices) {
        if (device->test != OCS_TEST_PASSED && *device->error)
            ocs_strings_add_printf(finding->evidence, _("Stopped while %s: %s"), ocs_stage_describe(device->stage),
                                   device->error);
    }
}

void ocs_check_steadiness(OcsDiagnosis *diagnosis)
{
    const OcsFacts *facts = diagnosis->facts;
    if (facts->unsteady->len == 0)
        return;
    const OcsProbe *repeat = facts->unsteady->pdata[0];
    OcsFinding *finding =
        ocs_find(diagnosis, OCS_FINDING_DEVICE_UNSTEADY, OCS_PROBLEM, _("%s is unsteady"), find_name(facts, repeat));
    ocs_set(&finding->consequence,
            _("The same test sometimes passes and sometimes fails, so programs may fail or get wrong answers."));
    cite_failures(finding, facts->probe);
    cite_failures(finding, repeat);
    ocs_finding_remedy(
        finding, _("Close the programs that use it, and check again. If nothing changes, take back any overclocking, "
                   "look at its cooling and power, and update its driver."));
    diagnosis->is_blind = TRUE;
}
