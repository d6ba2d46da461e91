/* A runtime that fails now and then passes some trial by chance. So whatever seems a cure is repeated, and so is the
 * failure. */
#include "collect/trial.h"
#include "formats/probe-protocol.h"

#define FAILURE_REPEATS 4
#define CURE_REPEATS 3

typedef struct {
    const OcsProbe *bad;
    const OcsProbe *good;
} Pair;

typedef struct {
    const Pair *pair;
    const OcsProbe *first;
    OcsProbe *answer;
} Repeat;

static void ask_again(const OcsTrials *trials, GArray *repeats, const Pair *pair, const OcsProbe *first)
{
    const Repeat repeat = {pair, first, ocs_probe_new()};
    g_ptr_array_add(trials->probes, repeat.answer);
    g_array_append_val(repeats, repeat);
    ocs_batch_repeat(trials->batch, first, repeat.answer);
}

static gboolean differs(const Repeat *repeat)
{
    const OcsProbe *bad = repeat->pair->bad;
    const gboolean is_better = ocs_probe_has_more(repeat->answer, bad) ||
                               (ocs_probe_went_down(bad) && repeat->answer->outcome == OCS_PROBE_FINISHED);
    return repeat->answer->outcome != OCS_PROBE_NOT_RUN && is_better != (repeat->first == repeat->pair->good);
}

/* A GPU may take one process at a time, or have memory for only one. */
static gboolean may_have_been_crowded_out(const Repeat *repeat)
{
    OCS_EACH (const OcsDevice, device, repeat->answer->devices) {
        if (device->test == OCS_TEST_UNCHECKED || g_str_equal(device->stage, OCS_STAGE_CONTEXT))
            return repeat->first == repeat->pair->good;
    }
    return FALSE;
}

/* Side by side, and then alone those that the others may have got in the way of. */
static gboolean repeat_pair(const OcsTrials *trials, const Pair *pair, guint failures, GError **error)
{
    g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(Repeat));
    for (guint i = 0; i < failures + CURE_REPEATS; i++)
        ask_again(trials, repeats, pair, i < failures ? pair->bad : pair->good);
    if (!ocs_batch_run(trials->batch, error))
        return FALSE;
    for (guint i = 0; i < repeats->len; i++) {
        const Repeat repeat = g_array_index(repeats, Repeat, i);
        if (!differs(&repeat))
            continue;
        if (i >= failures + CURE_REPEATS || !may_have_been_crowded_out(&repeat)) {
            g_ptr_array_add(trials->facts->unsteady, ocs_record_ref(repeat.answer));
            continue;
        }
        ask_again(trials, repeats, pair, repeat.first);
        if (!ocs_batch_run(trials->batch, error))
            return FALSE;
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

/* A cure that brings the same devices is repeated already. */
static gboolean is_repeated(const GArray *pairs, const OcsProbe *bad, const OcsProbe *alone)
{
    for (guint i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        if (pair->bad == bad && !ocs_probe_has_more(alone, pair->good))
            return TRUE;
    }
    return FALSE;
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
        if (is_lost_without_reason(facts, runtime) && !is_repeated(pairs, facts->probe, runtime->probe))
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
        if (!repeat_pair(trials, pair, g_ptr_array_find(repeated, pair->bad, NULL) ? 0 : FAILURE_REPEATS, error))
            return FALSE;
        g_ptr_array_add(repeated, (void *)pair->bad);
    }
    return TRUE;
}
