/* A Flatpak or a Snap gets only the runtimes inside it. */
#include "diagnose/program-rules.h"

#include <glib/gi18n.h>
#include <string.h>

/* Flatpak's Mesa serves an Intel GPU only when asked to. FALSE where any other runtime may serve. */
static gboolean lacks_rusticl_driver(const OcsFacts *facts, const OcsSandbox *sandbox)
{
    gboolean has_rusticl = FALSE;
    OCS_EACH (const char, registration, sandbox->registrations) {
        if (!ocs_text_matches(ocs_base_name(registration), "rusticl|mesa"))
            return FALSE;
        has_rusticl |= ocs_text_matches(ocs_base_name(registration), "rusticl");
    }
    gboolean has_intel = FALSE;
    OCS_EACH (const OcsGpu, gpu, facts->gpus) {
        if (gpu->vendor_id == OCS_VENDOR_AMD)
            return FALSE;
        has_intel |= g_str_equal(gpu->driver, "i915") || g_str_equal(gpu->driver, "xe");
    }
    const OcsVariable *inherited = ocs_facts_find_variable(facts, "RUSTICL_ENABLE");
    return has_rusticl && has_intel &&
           !strstr(*sandbox->rusticl_drivers || !inherited ? sandbox->rusticl_drivers : ocs_variable_value(inherited),
                   "iris");
}

static void propose_override(const OcsDiagnosis *diagnosis, OcsFinding *finding, const OcsSandbox *sandbox,
                             const char *drivers)
{
    ocs_propose(diagnosis, finding, &ocs_action_override_flatpak,
                &(OcsTerms){.scope = OCS_SCOPE_USER, .target = sandbox->id, .value = drivers});
}

void ocs_check_sandbox(OcsDiagnosis *diagnosis, const OcsSandbox *sandbox)
{
    const gboolean is_flatpak = sandbox->kind == OCS_SANDBOX_FLATPAK;
    const gboolean lacks_driver = is_flatpak && lacks_rusticl_driver(diagnosis->facts, sandbox);
    const gboolean blind =
        !sandbox->has_gpus || sandbox->registrations->len == 0 || *sandbox->missing_extension || lacks_driver;
    OcsFinding *finding = ocs_find(diagnosis, OCS_FINDING_APP_SANDBOXED, blind ? OCS_PROBLEM : OCS_NOTE,
                                   _("%s runs in a sandbox, which hides the system's runtimes"), sandbox->id);
    ocs_set(&finding->consequence, sandbox->registrations->len
                                       ? _("It gets only the runtimes inside the sandbox. No kernel was run there.")
                                       : _("No runtime was found inside the sandbox."));
    OCS_EACH (const char, registration, sandbox->registrations)
        ocs_strings_add_printf(finding->evidence, _("It can see %s"), registration);
    if (!sandbox->has_gpus)
        ocs_strings_add(finding->evidence, _("It has no permission to use GPUs"));
    if (is_flatpak && !sandbox->has_gpus && sandbox->registrations->len)
        propose_override(diagnosis, finding, sandbox, "");
    if (lacks_driver) {
        g_autofree char *drivers =
            g_strconcat(sandbox->rusticl_drivers, *sandbox->rusticl_drivers ? "," : "", "iris", NULL);
        propose_override(diagnosis, finding, sandbox, drivers);
    }
    if (*sandbox->missing_extension)
        ocs_finding_remedy(finding, _("Run “flatpak update”, to get %s."), sandbox->missing_extension);
    if (is_flatpak && ocs_facts_find_variable(diagnosis->facts, "OCL_ICD_VENDORS"))
        ocs_finding_remedy(finding,
                           _("OCL_ICD_VENDORS reaches into the sandbox, and may hide its runtimes. Try “flatpak run "
                             "--unset-env=OCL_ICD_VENDORS %s”."),
                           sandbox->id);
    if (finding->steps->len == 0)
        ocs_finding_remedy(finding, _("The program's ordinary package sees all that other programs do."));
}
