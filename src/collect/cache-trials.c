/* Runtimes compile through the user's cache folder, which may be root's, full, spoilt or closed to programs. */
#include "base/links.h"
#include "collect/trial.h"
#include "os/paths.h"
#include "os/state.h"

static gboolean may_fail_for_cache(const OcsCatalog *catalog, const OcsFacts *facts, const OcsRuntime *runtime)
{
    /* PoCL lists no device without a cache. A GPU's runtime has other reasons for that. */
    const OcsKnownRuntime *known = ocs_catalog_recognize(catalog, runtime->path);
    return facts->system->os == OCS_OS_LINUX && ocs_facts_runtime_fails(facts, runtime) && runtime->losses->len == 0 &&
           (runtime->probe->devices->len || (runtime->probe->platforms->len && known && known->cpu));
}

static gboolean try_in(const OcsTrials *trials, const OcsRuntime *runtime, OcsTrialKind kind, const char *parent,
                       const char *variable, const char *value, GError **error)
{
    const char *folder = ocs_trial_folder(trials, parent);
    if (!folder)
        return TRUE;
    OcsQuestion *question = ocs_trial_add(trials, kind, runtime->path, value);
    ocs_question_add_runtime(question, trials->facts, runtime);
    ocs_question_set(question, variable, folder);
    return ocs_batch_run(trials->batch, error);
}

static gboolean helped(const OcsFacts *facts, OcsTrialKind kind, const OcsRuntime *runtime)
{
    const OcsTrial *trial = ocs_facts_find_trial(facts, kind, runtime->path);
    return trial && ocs_probe_has_more(trial->probe, runtime->probe);
}

static gboolean belongs_to_root(const OcsUser *user, const char *cache)
{
    g_autoptr(OcsState) folder = ocs_state_new();
    g_autofree char *usual = g_build_filename(user->home, ".cache", NULL);
    return user->uid && g_str_equal(cache, usual) && !ocs_is_link(cache) && ocs_os_read_folder(cache, folder, NULL) &&
           folder->exists && folder->owner == 0 && !(folder->mode & 022);
}

/* From the smallest cure to the largest. */
static gboolean try_caches_of(const OcsTrials *trials, const OcsRuntime *runtime, GError **error)
{
    const OcsUser *user = trials->batch->collector->user;
    const OcsKnownRuntime *known = ocs_catalog_recognize(trials->batch->collector->catalog, runtime->path);
    g_autofree char *usual = ocs_os_cache_folder(user);
    if (!try_in(trials, runtime, OCS_TRIAL_FRESH_CACHE, NULL, "XDG_CACHE_HOME", usual, error))
        return FALSE;
    if (!helped(trials->facts, OCS_TRIAL_FRESH_CACHE, runtime))
        return TRUE;

    trials->facts->cache_is_roots = belongs_to_root(user, usual);
    g_autofree char *own = g_build_filename(usual, known ? known->cache : "", NULL);
    if (known && *known->cache && ocs_name_is_taken(own) &&
        !try_in(trials, runtime, OCS_TRIAL_CLEARED_CACHE, usual, "XDG_CACHE_HOME", own, error))
        return FALSE;
    g_autofree char *other = g_build_filename(user->home, ".opencl-cache", NULL);
    return helped(trials->facts, OCS_TRIAL_CLEARED_CACHE, runtime) ||
           try_in(trials, runtime, OCS_TRIAL_OWN_CACHE, user->home,
                  known && *known->cache_variable ? known->cache_variable : "XDG_CACHE_HOME", other, error);
}

gboolean ocs_try_caches(const OcsTrials *trials, GError **error)
{
    OCS_EACH (const OcsRuntime, runtime, trials->facts->runtimes) {
        if (may_fail_for_cache(trials->batch->collector->catalog, trials->facts, runtime) &&
            !try_caches_of(trials, runtime, error))
            return FALSE;
    }
    return TRUE;
}
