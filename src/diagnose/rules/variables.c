/* Variables that take devices away, now or from the next login on. Each finding rests on a trial. */
#include "diagnose/rules.h"

#include <glib/gi18n.h>

/* Someone who narrows OpenCL down to a working GPU may well mean it. */
static OcsSeverity severity_of_loss(const OcsProbe *with, const OcsProbe *without)
{
    OCS_EACH (const OcsDevice, device, without->devices) {
        if (device->test == OCS_TEST_PASSED && !ocs_probe_serves(with, device) &&
            (device->type == OCS_DEVICE_GPU || !ocs_probe_passed_on_gpu(with)))
            return OCS_PROBLEM;
    }
    return OCS_WARNING;
}

static OcsFinding *report_hiding(OcsDiagnosis *diagnosis, const char *names, const OcsProbe *with,
                                 const OcsProbe *without)
{
    OcsFinding *finding = ocs_find(diagnosis, OCS_FINDING_VARIABLE_HIDES_DEVICES, severity_of_loss(with, without),
                                   _("%s hides OpenCL devices"), names);
    ocs_set(&finding->consequence, _("Programs started with this setting miss devices that work without it."));
    OCS_EACH (const OcsDevice, device, without->devices) {
        if (device->test == OCS_TEST_PASSED && !ocs_probe_serves(with, device))
            ocs_strings_add_printf(finding->evidence, _("Without it, a kernel passes on %s"), device->name);
    }
    ocs_finding_cite_probe(finding, with);
    ocs_note_cure(diagnosis, finding, without);
    return finding;
}

static void report_pending_login(OcsDiagnosis *diagnosis, const OcsTrial *trial)
{
    OcsFinding *finding =
        ocs_find(diagnosis, OCS_FINDING_LOGIN_NEEDED, severity_of_loss(diagnosis->facts->probe, trial->probe),
                 _("A new setting has not reached this session yet"));
    finding->waits_for = OCS_WAITS_LOGIN;
    ocs_set(&finding->consequence, _("Programs started from here still miss a device."));
    ocs_finding_cite_variable(diagnosis, finding, trial->subject);
    OCS_EACH (const OcsDevice, device, trial->probe->devices) {
        if (device->test != OCS_TEST_PASSED || ocs_probe_serves(diagnosis->facts->probe, device))
            continue;
        ocs_strings_add_printf(finding->evidence, _("With a new login's settings, a kernel passes on %s"),
                               device->name);
    }
    ocs_note_cure(diagnosis, finding, trial->probe);
    ocs_finding_remedy(finding,
                       diagnosis->facts->system->os == OCS_OS_WINDOWS
                           ? _("Close this window and open a new one from the Start menu, or log out and in again.")
                           : _("Log out and in again."));
}

/* The entry without which the list does no harm, or NULL. */
static const char *find_entry(const OcsFacts *facts, const OcsVariable *variable, const OcsProbe *without)
{
    OCS_EACH (const OcsTrial, trial, facts->trials) {
        if (trial->kind == OCS_TRIAL_WITHOUT_ENTRY && g_str_equal(trial->subject, variable->name) &&
            !ocs_probe_has_more(without, trial->probe))
            return trial->value;
    }
    return NULL;
}

static void propose_edit(const OcsDiagnosis *diagnosis, OcsFinding *finding, const OcsVariable *variable,
                         const OcsProbe *without)
{
    const char *entry = find_entry(diagnosis->facts, variable, without);
    g_autoptr(GPtrArray) places = ocs_variable_places_of(variable, entry ? entry : "");
    g_autoptr(GPtrArray) entries =
        ocs_variable_entries(variable, diagnosis->facts->system->os == OCS_OS_WINDOWS ? ";" : ":");
    g_autofree char *lines = ocs_strings_join(variable->set_in, ", ");
    ocs_finding_cite_setting_of(finding, variable);
    if (entry)
        ocs_strings_add_printf(finding->evidence, _("The entry at fault is %s"), entry);
    if (entry && places->len)
        ocs_propose_at(diagnosis, finding, &ocs_action_drop_entry, places, variable->name, entry);
    else if (entries->len < 2)
        ocs_propose_unsetting(diagnosis, finding, variable);
    else if (entry && *lines)
        ocs_finding_remedy(
            finding, _("A script computes %s, so no safe edit is known. Take %s out of it at %s, then log in again."),
            variable->name, entry, lines);
    else
        ocs_finding_remedy(finding, _("Remove or correct %s where it is set, then log in again."), variable->name);
}

static gboolean is_repaired(const OcsFacts *facts, const OcsVariable *variable, const OcsProbe *without)
{
    const char *entry = find_entry(facts, variable, without);
    return ocs_facts_have_unset(facts, variable) || (entry && ocs_facts_have_dropped(facts, variable, entry));
}

static gboolean check_present(OcsDiagnosis *diagnosis, const OcsVariable *variable)
{
    const OcsProbe *with = diagnosis->facts->probe;
    const OcsTrial *trial = ocs_facts_find_trial(diagnosis->facts, OCS_TRIAL_WITHOUT_VARIABLE, variable->name);
    if (!trial || !ocs_probe_has_more(trial->probe, with))
        return FALSE;
    const OcsLoader *loader = ocs_facts_find_loader(diagnosis->facts, ocs_facts_bits(diagnosis->facts));
    /* Where the variable only picks the loader, the rules about loaders and registrations have the say. */
    if (loader && g_str_equal(loader->origin, variable->name) &&
        !ocs_probe_has_more(trial->probe, ocs_promised(diagnosis, loader->bits)))
        return TRUE;

    if (is_repaired(diagnosis->facts, variable, trial->probe)) {
        report_pending_login(diagnosis, trial);
        return TRUE;
    }
    OcsFinding *finding = report_hiding(diagnosis, variable->name, with, trial->probe);
    propose_edit(diagnosis, finding, variable, trial->probe);
    if (g_str_equal(variable->name, "OCL_ICD_VENDORS"))
        ocs_strings_add_printf(finding->evidence,
                               _("It replaces %s, and takes one folder, best with a slash at its end"),
                               OCS_VENDORS_FOLDER);
    return TRUE;
}

/* Where no one alone is to blame. Which of them are harmless is not known, so none is edited. */
static void check_together(OcsDiagnosis *diagnosis)
{
    const OcsFacts *facts = diagnosis->facts;
    const OcsTrial *trial = ocs_facts_find_trial(facts, OCS_TRIAL_WITHOUT_VARIABLE, "");
    if (!trial || !ocs_probe_has_more(trial->probe, facts->probe))
        return;
    g_autoptr(GPtrArray) names = ocs_strings_new();
    OCS_EACH (const OcsTrial, single, facts->trials) {
        if (single->kind == OCS_TRIAL_WITHOUT_VARIABLE && *single->subject)
            ocs_strings_add(names, single->subject);
    }
    g_autofree char *joined = ocs_strings_join(names, " + ");
    OcsFinding *finding = report_hiding(diagnosis, joined, facts->probe, trial->probe);
    OCS_EACH (const char, name, names)
        ocs_finding_cite_variable(diagnosis, finding, name);
    ocs_finding_remedy(finding, _("Remove or correct %s where it is set, then log in again."), joined);
}

/* sudo and services drop variables, so this process may have better luck than the user's programs. */
static void check_next_login(OcsDiagnosis *diagnosis, const OcsTrial *trial)
{
    const OcsProbe *now = diagnosis->facts->probe;
    if (ocs_probe_has_more(trial->probe, now)) {
        report_pending_login(diagnosis, trial);
    } else if (!ocs_probe_has_more(now, trial->probe)) {
        return;
    } else if (trial->kind == OCS_TRIAL_LOGIN_VARIABLE) {
        const OcsVariable *variable = ocs_facts_find_variable(diagnosis->facts, trial->subject);
        OcsFinding *finding = report_hiding(diagnosis, trial->subject, trial->probe, now);
        if (variable)
            propose_edit(diagnosis, finding, variable, now);
    } else {
        OcsFinding *finding = ocs_find(diagnosis, OCS_FINDING_WORKS_ONLY_HERE, OCS_WARNING,
                                       _("OpenCL finds more in this window than in a new one"));
        ocs_set(&finding->consequence, _("Programs started from the Start menu miss a device."));
        ocs_strings_add(finding->evidence, _("PATH or an OpenCL variable was changed for this window only"));
        OCS_EACH (const OcsTrial, longer, diagnosis->facts->trials) {
            if (longer->kind == OCS_TRIAL_WITH_FOLDER && !ocs_probe_has_more(now, longer->probe) &&
                finding->steps->len == 0)
                ocs_propose(diagnosis, finding, &ocs_action_append_path,
                            &(OcsTerms){.scope = OCS_SCOPE_USER, .value = longer->subject});
        }
        if (finding->steps->len == 0)
            ocs_finding_remedy(finding, _("Check again from the Start menu, to see what those programs lack."));
    }
}

void ocs_check_variables(OcsDiagnosis *diagnosis)
{
    gboolean found = FALSE;
    OCS_EACH (const OcsVariable, variable, diagnosis->facts->variables)
        found |= check_present(diagnosis, variable);
    if (!found)
        check_together(diagnosis);
    OCS_EACH (const OcsTrial, trial, diagnosis->facts->trials) {
        if (!found && (trial->kind == OCS_TRIAL_LOGIN_VARIABLE || trial->kind == OCS_TRIAL_FRESH_LOGIN))
            check_next_login(diagnosis, trial);
    }
}
