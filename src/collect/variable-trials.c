/* Trials with one variable set, unset or shortened. */
#include "base/text.h"
#include "collect/trial.h"

#define MAX_ENTRIES 16

/* Changing such a variable would run kernels on GPUs that belong to other people's jobs. Not where the user's own login
 * file sets it, and leaves no GPU at all. */
static gboolean is_schedulers(const OcsTrials *trials, const OcsVariable *variable)
{
    const OcsCollector *collector = trials->batch->collector;
    g_autoptr(GPtrArray) names = ocs_catalog_scheduler_variables(collector->catalog);
    gboolean is_users = variable->set_in->len && !ocs_probe_passed_on_gpu(trials->facts->probe) &&
                        !ocs_os_getenv("SLURM_JOB_ID") && !ocs_os_getenv("PBS_JOBID");
    OCS_EACH (const char, place, variable->set_in)
        is_users = is_users && (g_str_has_prefix(place, collector->user->home) || g_str_has_prefix(place, "HKCU"));
    return ocs_strings_contain(names, variable->name) && !is_users;
}

void ocs_try_next_login(const OcsTrials *trials)
{
    const OcsFacts *facts = trials->facts;
    OCS_EACH (const OcsVariable, variable, facts->variables) {
        const gboolean changes = !variable->present || !g_str_equal(variable->value, variable->login_value);
        if (variable->at_login && changes && !is_schedulers(trials, variable))
            ocs_trial_through_loader(trials, OCS_TRIAL_LOGIN_VARIABLE, variable->name, variable->login_value);
    }
    char **login = ocs_os_login_environment();
    if (login) {
        OcsQuestion *question = ocs_trial_through_loader(trials, OCS_TRIAL_FRESH_LOGIN, "", NULL);
        g_strfreev(question->environment);
        question->environment = login;
    }
}

void ocs_try_without_variables(const OcsTrials *trials)
{
    const OcsFacts *facts = trials->facts;
    g_autoptr(GPtrArray) names = ocs_strings_new();
    OCS_EACH (const OcsVariable, variable, facts->variables) {
        if (!variable->present || is_schedulers(trials, variable))
            continue;
        OcsQuestion *question = ocs_trial_through_loader(trials, OCS_TRIAL_WITHOUT_VARIABLE, variable->name, NULL);
        question->environment = g_environ_unsetenv(question->environment, variable->name);
        ocs_strings_add(names, variable->name);
    }
    if (names->len < 2)
        return;
    OcsQuestion *question = ocs_trial_through_loader(trials, OCS_TRIAL_WITHOUT_VARIABLE, "", NULL);
    OCS_EACH (const char, name, names)
        question->environment = g_environ_unsetenv(question->environment, name);
}

/* The variable replaces a distribution's default list, so it must name the drivers that work already too. */
static char *rusticl_drivers(const OcsCatalog *catalog, const OcsFacts *facts)
{
    const OcsVariable *variable = ocs_facts_find_variable(facts, "RUSTICL_ENABLE");
    g_autoptr(GPtrArray) drivers = ocs_strings_new();
    g_auto(GStrv) present = g_strsplit(variable ? variable->value : "", ",", -1);
    for (guint i = 0; present[i]; i++) {
        if (g_regex_match_simple("^[a-z0-9_:]+$", present[i], G_REGEX_RAW, 0))
            ocs_strings_add(drivers, present[i]);
    }
    gboolean wanted = FALSE;
    OCS_EACH (const OcsGpu, gpu, facts->gpus) {
        const OcsChoice *choice = ocs_catalog_choose_for_gpu(catalog, facts->system->os, gpu);
        const OcsDevice *device = ocs_probe_find_gpu(facts->probe, gpu->address);
        device = ocs_facts_gpu_has_only_clover(facts, gpu) ? NULL : device;
        if (!choice || (device && !g_str_equal(device->platform, "rusticl")))
            continue;
        OCS_EACH (const OcsOption, option, choice->options) {
            if (*option->rusticl_driver)
                ocs_strings_add(drivers, option->rusticl_driver);
            wanted |= *option->rusticl_driver && !device;
        }
    }
    return wanted ? ocs_strings_join(drivers, ",") : NULL;
}

void ocs_try_rusticl(const OcsTrials *trials)
{
    const OcsFacts *facts = trials->facts;
    const OcsCatalog *catalog = trials->batch->collector->catalog;
    g_autofree char *drivers = rusticl_drivers(catalog, facts);
    OCS_EACH (const OcsRuntime, runtime, facts->runtimes) {
        const OcsKnownRuntime *known = ocs_catalog_recognize(catalog, runtime->path);
        if (drivers && known && g_str_equal(known->id, "rusticl") && runtime->probe->outcome == OCS_PROBE_FINISHED) {
            ocs_question_add_runtime(ocs_trial_add(trials, OCS_TRIAL_WITH_VARIABLE, "RUSTICL_ENABLE", drivers), facts,
                                     runtime);
            return;
        }
    }
}

static void try_without_entry(const OcsTrials *trials, const OcsVariable *variable, const GPtrArray *entries,
                              const char *left_out)
{
    g_autoptr(GPtrArray) rest = ocs_strings_new();
    OCS_EACH (const char, entry, entries) {
        if (entry != left_out)
            ocs_strings_add(rest, entry);
    }
    g_autofree char *value = ocs_strings_join(rest, G_SEARCHPATH_SEPARATOR_S);
    ocs_question_set(ocs_trial_through_loader(trials, OCS_TRIAL_WITHOUT_ENTRY, variable->name, left_out),
                     variable->name, value);
}

void ocs_try_without_entries(const OcsTrials *trials)
{
    const OcsFacts *facts = trials->facts;
    OCS_EACH (const OcsVariable, variable, facts->variables) {
        const OcsTrial *without = ocs_facts_find_trial(facts, OCS_TRIAL_WITHOUT_VARIABLE, variable->name);
        const OcsTrial *login = ocs_facts_find_trial(facts, OCS_TRIAL_LOGIN_VARIABLE, variable->name);
        const gboolean hides = without ? ocs_probe_has_more(without->probe, facts->probe)
                                       : login && ocs_probe_has_more(facts->probe, login->probe);
        g_autoptr(GPtrArray) entries = ocs_variable_entries(variable, G_SEARCHPATH_SEPARATOR_S);
        for (guint i = 0; hides && i < MIN(entries->len, MAX_ENTRIES); i++)
            try_without_entry(trials, variable, entries, entries->pdata[i]);
    }
}
