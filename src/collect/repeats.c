/* A runtime that fails now and then passes some trial by chance. So whatever seems a cure is repeated, and so is the
 * failure. */
#include "collect/trial.h"

#define FAILURE_REPEATS 4
#define CURE_REPEATS 3

typedef struct {
    const OcsProbe *bad;
    const OcsProbe *good;
} Pair;

/* One after the other, since runtimes share a GPU and a cache. But not to wait out a deadline each time. */
static gboolean repeat(const OcsTrials *trials, const OcsProbe *first, guint times, const Pair *pair, GError **error)
{
    g_autoptr(GPtrArray) answers = ocs_records_new();
    for (guint i = 0; i < times; i++) {
        g_ptr_array_add(answers, ocs_probe_new());
        ocs_batch_repeat(trials->batch, first, answers->pdata[i]);
        if ((first->outcome != OCS_PROBE_HUNG || i + 1 == times) && !ocs_batch_run(trials->batch, error))
            return FALSE;
    }
    OCS_EACH (const OcsProbe, answer, answers) {
        const gboolean is_better = ocs_probe_has_more(answer, pair->bad) ||
                                   (ocs_probe_went_down(pair->bad) && answer->outcome == OCS_PROBE_FINISHED);
        if (answer->outcome != OCS_PROBE_NOT_RUN && is_better != (first == pair->good))
            g_ptr_array_add(trials->facts->unsteady, ocs_record_ref(answer));
    }
    return TRUE;
}

static void add_pair(GArray *pairs, const OcsProbe *bad, const OcsProbe *good)
{
    for (guint i = 0; i < pairs->len; i++) {
        if (g_array_index(pairs, Pair, i).bad == bad && g_array_index(pairs, Pair, i).good == good)
            return;
    }
    g_array_append_val(pairs, ((Pair){bad, good}));
}

/* Not where the files themselves show why the loader misses a runtime that passes alone. */
static gboolean is_lost_without_reason(const OcsFacts *facts, const OcsRuntime *runtime)
{
    const OcsRegistration *registration = ocs_facts_find_registration(facts, runtime);
    return registration && registration->flaw == OCS_FLAW_NONE && !registration->unreached &&
           runtime->bits == ocs_facts_bits(facts) && *facts->probe->loader &&
           ocs_probe_has_more(runtime->probe, facts->probe);
}

static void list_pairs(const OcsFacts *facts, GArray *pairs)
{
    OCS_EACH (const OcsTrial, trial, facts->trials) {
        if (trial->kind == OCS_TRIAL_FRESH_LOGIN && ocs_probe_has_more(facts->probe, trial->probe))
            add_pair(pairs, trial->probe, facts->probe);
        else if (trial->kind != OCS_TRIAL_WITHOUT_LOADER && ocs_trial_cures(facts, trial))
            add_pair(pairs, facts->probe, trial->probe);
    }
    OCS_EACH (const OcsRehearsal, rehearsal, facts->login->rehearsals) {
        if (ocs_probe_has_more(rehearsal->after, rehearsal->before))
            add_pair(pairs, rehearsal->before, rehearsal->after);
    }
    OCS_EACH (const OcsStart, start, facts->login->starts) {
        if (ocs_probe_has_more(start->probe, facts->probe))
            add_pair(pairs, facts->probe, start->probe);
    }
    OCS_EACH (const OcsLoader, loader, facts->loaders) {
        if (loader->bits == ocs_facts_bits(facts) && *facts->probe->loader &&
            ocs_probe_has_more(loader->probe, facts->probe))
            add_pair(pairs, facts->probe, loader->probe);
    }
    OCS_EACH (const OcsRuntime, runtime, facts->runtimes) {
        if (is_lost_without_reason(facts, runtime))
            add_pair(pairs, facts->probe, runtime->probe);
    }
}

gboolean ocs_try_again(const OcsTrials *trials, GError **error)
{
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    g_autoptr(GPtrArray) repeated = g_ptr_array_new();
    list_pairs(trials->facts, pairs);
    for (guint i = 0; i < pairs->len && trials->facts->unsteady->len == 0; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        if (!g_ptr_array_find(repeated, pair->bad, NULL) && !repeat(trials, pair->bad, FAILURE_REPEATS, pair, error))
            return FALSE;
        g_ptr_array_add(repeated, (void *)pair->bad);
        if (!repeat(trials, pair->good, CURE_REPEATS, pair, error))
            return FALSE;
    }
    return TRUE;
}
