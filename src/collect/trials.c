#include "collect/trials.h"

#include "base/files.h"
#include "base/text.h"

static OcsQuestion *add_trial(OcsBatch *batch, const OcsFacts *facts, OcsTrialKind kind, const char *subject,
                              const char *value)
{
    OcsTrial *trial = ocs_trial_new();
    g_ptr_array_add(facts->trials, trial);
    trial->kind = kind;
    ocs_set(&trial->subject, subject);
    ocs_set(&trial->value, value);
    OcsQuestion *question = ocs_batch_add(batch, trial->probe, ocs_facts_bits(facts));
    if (kind == OCS_TRIAL_WITH_VARIABLE || kind == OCS_TRIAL_LOGIN_VARIABLE)
        question->environment = g_environ_setenv(question->environment, subject, value, TRUE);
    return question;
}

static OcsQuestion *add_loader_trial(OcsBatch *batch, const OcsFacts *facts, OcsTrialKind kind, const char *subject,
                                     const char *value)
{
    OcsQuestion *question = add_trial(batch, facts, kind, subject, value);
    ocs_question_add_option(question, "--loader", ocs_os_loader_name());
    return question;
}

/* Changing such a variable would run kernels on GPUs that belong to other people's jobs. */
static gboolean is_set_by_scheduler(const OcsCatalog *catalog, const char *name)
{
    g_autoptr(GPtrArray) names = ocs_catalog_scheduler_variables(catalog);
    return ocs_strings_contain(names, name);
}

static void try_next_login(OcsBatch *batch, const OcsFacts *facts)
{
    OCS_EACH (const OcsVariable, variable, facts->variables) {
        const gboolean changes = !variable->present || !g_str_equal(variable->value, variable->login_value);
        if (variable->at_login && changes && !is_set_by_scheduler(batch->collector->catalog, variable->name))
            add_loader_trial(batch, facts, OCS_TRIAL_LOGIN_VARIABLE, variable->name, variable->login_value);
    }
    char **login = ocs_os_login_environment();
    if (login) {
        OcsQuestion *question = add_loader_trial(batch, facts, OCS_TRIAL_FRESH_LOGIN, "", NULL);
        g_strfreev(question->environment);
        question->environment = login;
    }
}

static void try_without_variables(OcsBatch *batch, const OcsFacts *facts)
{
    g_autoptr(GPtrArray) names = ocs_strings_new();
    OCS_EACH (const OcsVariable, variable, facts->variables) {
        if (!variable->present || is_set_by_scheduler(batch->collector->catalog, variable->name))
            continue;
        OcsQuestion *question = add_loader_trial(batch, facts, OCS_TRIAL_WITHOUT_VARIABLE, variable->name, NULL);
        question->environment = g_environ_unsetenv(question->environment, variable->name);
        ocs_strings_add(names, variable->name);
    }
    if (names->len < 2)
        return;
    OcsQuestion *question = add_loader_trial(batch, facts, OCS_TRIAL_WITHOUT_VARIABLE, "", NULL);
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

static void try_rusticl(OcsBatch *batch, const OcsFacts *facts)
{
    const OcsCatalog *catalog = batch->collector->catalog;
    g_autofree char *drivers = rusticl_drivers(catalog, facts);
    OCS_EACH (const OcsRuntime, runtime, facts->runtimes) {
        const OcsKnownRuntime *known = ocs_catalog_recognize(catalog, runtime->path);
        if (drivers && known && g_str_equal(known->id, "rusticl") && runtime->probe->outcome == OCS_PROBE_FINISHED) {
            ocs_question_add_runtime(add_trial(batch, facts, OCS_TRIAL_WITH_VARIABLE, "RUSTICL_ENABLE", drivers), facts,
                                     runtime);
            return;
        }
    }
}

static void try_other_loaders(OcsBatch *batch, const OcsFacts *facts)
{
    OCS_EACH (const OcsLoader, loader, facts->loaders) {
        if (!loader->in_use && !loader->foreign && *loader->architecture)
            ocs_question_add_option(ocs_batch_add(batch, loader->probe, loader->bits), "--loader", loader->path);
    }
    /* The last slash is for CUDA's loader, which finds nothing without it. */
    if (facts->system->os == OCS_OS_LINUX && !ocs_facts_find_variable(facts, "OCL_ICD_VENDORS"))
        add_loader_trial(batch, facts, OCS_TRIAL_WITH_VARIABLE, "OCL_ICD_VENDORS", OCS_VENDORS_FOLDER "/");
}

static gboolean is_sound(const OcsFacts *facts, const OcsRuntime *runtime)
{
    return runtime->probe->outcome == OCS_PROBE_FINISHED && runtime->bits == ocs_facts_bits(facts) &&
           ocs_facts_find_registration(facts, runtime);
}

static void try_sound_runtimes(OcsBatch *batch, const OcsFacts *facts, const OcsRuntime *left_out)
{
    OcsQuestion *question = add_trial(batch, facts, left_out ? OCS_TRIAL_WITHOUT_RUNTIME : OCS_TRIAL_WITHOUT_LOADER,
                                      left_out ? left_out->path : "", NULL);
    OCS_EACH (const OcsRuntime, runtime, facts->runtimes) {
        if (runtime != left_out && is_sound(facts, runtime))
            ocs_question_add_runtime(question, facts, runtime);
    }
}

static gboolean loader_loses_devices(const OcsFacts *facts)
{
    OCS_EACH (const OcsRuntime, runtime, facts->runtimes) {
        if (is_sound(facts, runtime) && ocs_probe_count_passed(runtime->probe) &&
            (ocs_probe_has_more(runtime->probe, facts->probe) || facts->probe->outcome != OCS_PROBE_FINISHED))
            return TRUE;
    }
    return FALSE;
}

/* Runtimes compile through the user's cache folder, which may be root's, full, spoilt or closed to programs. */
static gboolean try_fresh_cache(OcsBatch *batch, const OcsFacts *facts, const OcsRuntime *runtime, GError **error)
{
    const OcsUser *user = batch->collector->user;
    g_autofree char *usual =
        user->is_other ? g_build_filename(user->home, ".cache", NULL) : g_strdup(g_get_user_cache_dir());
    ocs_os_act_as(user);
    g_autofree char *fresh = g_dir_make_tmp("opencl-setup-XXXXXX", NULL);
    ocs_os_act_as(NULL);
    if (!fresh)
        return TRUE;
    OcsQuestion *question = add_trial(batch, facts, OCS_TRIAL_FRESH_CACHE, runtime->path, usual);
    ocs_question_add_runtime(question, facts, runtime);
    question->environment = g_environ_setenv(question->environment, "XDG_CACHE_HOME", fresh, TRUE);
    const gboolean ran = ocs_batch_run(batch, error);
    ocs_os_act_as(user);
    ocs_folder_remove(fresh, NULL);
    ocs_os_act_as(NULL);
    return ran;
}

static gboolean may_fail_for_cache(const OcsCatalog *catalog, const OcsFacts *facts, const OcsRuntime *runtime)
{
    /* PoCL lists no device without a cache. A GPU's runtime has other reasons for that. */
    const OcsKnownRuntime *known = ocs_catalog_recognize(catalog, runtime->path);
    return facts->system->os == OCS_OS_LINUX && ocs_facts_runtime_fails(facts, runtime) && runtime->losses->len == 0 &&
           (runtime->probe->devices->len || (runtime->probe->platforms->len && known && known->cpu));
}

static gboolean has_hanging_runtime(const OcsFacts *facts)
{
    OCS_EACH (const OcsRuntime, runtime, facts->runtimes) {
        const OcsRegistration *registration = ocs_facts_find_registration(facts, runtime);
        if (registration && registration->source != OCS_SOURCE_VARIABLE && ocs_probe_went_down(runtime->probe) &&
            runtime->probe->outcome == OCS_PROBE_HUNG)
            return TRUE;
    }
    return FALSE;
}

gboolean ocs_run_trials(OcsBatch *batch, OcsFacts *facts, GError **error)
{
    /* Every trial would wait for the same runtime again. */
    if (has_hanging_runtime(facts))
        return TRUE;
    const gboolean losing = loader_loses_devices(facts);
    try_next_login(batch, facts);
    if (losing || ocs_facts_lack_device(facts)) {
        try_without_variables(batch, facts);
        try_rusticl(batch, facts);
    }
    if (losing) {
        try_other_loaders(batch, facts);
        try_sound_runtimes(batch, facts, NULL);
    }
    if (!ocs_batch_run(batch, error))
        return FALSE;

    const OcsTrial *together = ocs_facts_find_trial(facts, OCS_TRIAL_WITHOUT_LOADER, "");
    OCS_EACH (const OcsRuntime, runtime, facts->runtimes) {
        if (together && ocs_probe_went_down(together->probe) && is_sound(facts, runtime))
            try_sound_runtimes(batch, facts, runtime);
    }
    if (!ocs_batch_run(batch, error))
        return FALSE;
    OCS_EACH (const OcsRuntime, runtime, facts->runtimes) {
        if (may_fail_for_cache(batch->collector->catalog, facts, runtime) &&
            !try_fresh_cache(batch, facts, runtime, error))
            return FALSE;
    }
    return TRUE;
}
