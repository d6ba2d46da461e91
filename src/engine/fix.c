/* Fixing in rounds: plan, consent, apply, look again. */
#include "base/error.h"
#include "base/text.h"
#include "engine/changer.h"
#include "engine/downloads.h"

#include <glib/gi18n.h>

typedef struct {
    const OcsEngine *engine;
    const OcsFixOptions *options;
    const OcsReport *first;
    OcsFixResult *result;
    OcsChanger *changer;
    const OcsRun *resumed; /* the interrupted run that this one takes up, or NULL */
    GPtrArray *working;    /* the devices that passed before the run began */
    GPtrArray *spent;      /* the keys of steps that were applied or turned down */
    const char *own_file;  /* until it has been used */
} Fix;

static gboolean look_again(const Fix *fix, GError **error)
{
    ocs_progress_activity(fix->engine->progress, _("Checking again"));
    OcsReport *report = ocs_engine_check(fix->engine, error);
    if (!report)
        return FALSE;
    ocs_record_unref(fix->result->report);
    fix->result->report = report;
    return TRUE;
}

/* The rollback is about to take the evidence away, so the message carries it. */
static gboolean fail_for_loss(const OcsReport *report, const OcsDevice *device, GError **error)
{
    g_autoptr(GPtrArray) lines = ocs_strings_new();
    ocs_strings_add_printf(lines, _("%s worked before these changes, and does not now."), device->name);
    OCS_EACH (const OcsFinding, finding, report->findings) {
        if (finding->severity != OCS_PROBLEM)
            continue;
        ocs_strings_add(lines, finding->title);
        ocs_strings_add_all(lines, finding->evidence);
    }
    g_autofree char *message = ocs_strings_join(lines, "\n");
    return ocs_fail(error, OCS_ERROR_FAILED, "%s", message);
}

static gboolean check_nothing_lost(const Fix *fix, const GPtrArray *devices, GError **error)
{
    const OcsFacts *now = fix->result->report->facts;
    OCS_EACH (const OcsDevice, device, devices) {
        const OcsDevice *same = ocs_probe_find_gpu(now->probe, device->gpu);
        /* A GPU that has become busy is not lost, nor one whose new driver waits for a restart. */
        const gboolean excused =
            (same && same->test == OCS_TEST_UNCHECKED) || (now->restart_pending && device->type == OCS_DEVICE_GPU);
        if (device->test == OCS_TEST_PASSED && !excused && !ocs_probe_serves(now->probe, device))
            return fail_for_loss(fix->result->report, device, error);
    }
    return TRUE;
}

/* Every authorization comes before the first change, so that declining changes nothing. */
static gboolean authorize(const Fix *fix, const GPtrArray *steps, GError **error)
{
    for (OcsScope scope = OCS_SCOPE_SYSTEM; scope <= OCS_SCOPE_USER; scope++) {
        OCS_EACH (const OcsStep, step, steps) {
            if (step->scope == scope && !ocs_changer_open(fix->changer, scope, error))
                return FALSE;
        }
    }
    return ocs_changer_open_recorded(fix->changer, error);
}

/* Every download comes before the round's first change too, so that a bad one installs nothing. */
static gboolean gather(Fix *fix, const GPtrArray *steps, GError **error)
{
    const char *own_product = fix->options->own_product;
    OCS_EACH (OcsStep, step, steps) {
        if (step->kind != OCS_STEP_INSTALL_DOWNLOAD)
            continue;
        const gboolean is_own = !own_product || g_str_equal(own_product, step->product);
        if (!ocs_engine_gather(fix->engine, step, is_own ? g_steal_pointer(&fix->own_file) : NULL, error)) {
            fix->result->failed = ocs_record_ref(step);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean apply_round(Fix *fix, const GPtrArray *steps, GError **error)
{
    const OcsProgress *progress = fix->engine->progress;
    g_autoptr(OcsReport) before = ocs_record_ref(fix->result->report);
    if (!authorize(fix, steps, error) || !gather(fix, steps, error))
        return FALSE;
    OCS_EACH (OcsStep, step, steps) {
        if (!ocs_progress_go_on(progress, error))
            return FALSE;
        fix->result->began = TRUE;
        ocs_progress_activity(progress, step->summary);
        if (!ocs_changer_apply(fix->changer, step, fix->working, error)) {
            fix->result->failed = ocs_record_ref(step);
            return FALSE;
        }
        ocs_engine_tidy(step);
        g_ptr_array_add(fix->result->applied, ocs_record_ref(step));
    }
    return look_again(fix, error) && check_nothing_lost(fix, fix->working, error) &&
           check_nothing_lost(fix, before->facts->probe->devices, error);
}

static gboolean confirm(const Fix *fix, GPtrArray *steps, guint round)
{
    const OcsFixOptions *options = fix->options;
    return !options->confirm || options->confirm(fix->result->report, steps, round, options->data);
}

static gboolean fail_unconfirmed(GError **error)
{
    return ocs_fail(error, OCS_ERROR_DECLINED, _("The changes were not confirmed."));
}

/* With nothing new to do, an interrupted run may still owe the rest of a step, and has never been judged. */
static gboolean take_up(Fix *fix, GError **error)
{
    if (!confirm(fix, fix->resumed->steps, 1))
        return fail_unconfirmed(error);
    if (!ocs_changer_open_recorded(fix->changer, error))
        return FALSE;
    fix->result->began = TRUE;
    return check_nothing_lost(fix, fix->working, error);
}

static gboolean run_rounds(Fix *fix, GError **error)
{
    const OcsFixOptions *options = fix->options;
    for (guint round = 1;; round++) {
        g_ptr_array_set_size(fix->result->withheld, 0);
        g_autoptr(GPtrArray) steps =
            ocs_plan(fix->result->report, &options->selection, fix->spent, fix->result->withheld);
        OCS_EACH (const OcsStep, step, steps)
            g_ptr_array_add(fix->spent, ocs_step_key(step));
        if (steps->len && !confirm(fix, steps, round))
            return round > 1 || fail_unconfirmed(error);
        if (steps->len == 0)
            return round > 1 || !fix->resumed || take_up(fix, error);
        if (!apply_round(fix, steps, error))
            return FALSE;
    }
}

static void roll_back(const Fix *fix, const char *id)
{
    OcsFixResult *result = fix->result;
    g_autoptr(GError) failure = NULL;
    ocs_progress_activity(fix->engine->progress, _("Taking the changes back"));
    result->rolled_back = ocs_changer_conclude(fix->changer, OCS_REQUEST_ROLL_BACK, &failure);
    if (failure)
        ocs_take(&result->error->message, g_strjoin("\n", result->error->message, failure->message, NULL));
    g_autoptr(GPtrArray) runs = ocs_engine_history(fix->engine, NULL);
    const OcsRun *run = runs ? ocs_runs_find(runs, id) : NULL;
    if (run)
        ocs_strings_add_all(result->kept, run->kept);
    if ((result->applied->len == 0 && !fix->resumed) || !look_again(fix, NULL)) {
        ocs_record_unref(result->report);
        result->report = ocs_record_ref(fix->first);
    }
}

/* The last check saw this run while it was still open. */
static void forget_own_run(const Fix *fix)
{
    OcsReport *stale = fix->result->report;
    ocs_set(&stale->facts->unfinished_run, "");
    fix->result->report = ocs_diagnose(stale->facts, fix->engine->catalog, fix->engine->ignored);
    ocs_record_unref(stale);
}

OcsFixResult *ocs_engine_fix(const OcsEngine *engine, const OcsReport *report, const OcsFixOptions *options)
{
    OcsFixResult *result = g_new0(OcsFixResult, 1);
    result->report = ocs_record_ref(report);
    result->applied = ocs_records_new();
    result->withheld = ocs_records_new();
    result->kept = ocs_strings_new();

    /* An interrupted run is taken up again, so that one undo still leads back to where it began. */
    const char *unfinished = report->facts->unfinished_run;
    g_autofree char *run = *unfinished ? g_strdup(unfinished) : ocs_run_new_id();
    g_autoptr(OcsChanger) changer = ocs_changer_new(engine, run);
    g_autoptr(GPtrArray) spent = ocs_strings_new();
    g_autoptr(GPtrArray) runs = *unfinished ? ocs_engine_history(engine, NULL) : NULL;
    const OcsRun *resumed = runs ? ocs_runs_find(runs, run) : NULL;
    g_autoptr(GPtrArray) working = ocs_records_new();
    ocs_devices_add_passed(working, report->facts->probe->devices);
    if (resumed)
        ocs_devices_add_passed(working, resumed->working);
    Fix fix = {engine, options, report, result, changer, resumed, working, spent, options->own_file};
    if (run_rounds(&fix, &result->error)) {
        if (result->began && ocs_changer_open_recorded(changer, &result->error) &&
            ocs_changer_conclude(changer, OCS_REQUEST_FINISH, &result->error))
            forget_own_run(&fix);
    } else if (result->began) {
        roll_back(&fix, run);
    }
    if (result->applied->len || (resumed && result->began))
        result->run = g_steal_pointer(&run);
    return result;
}

char *ocs_fix_result_describe(const OcsFixResult *result)
{
    if (!result->began)
        return g_strdup(_("Nothing was changed."));
    if (!result->rolled_back)
        return g_strdup(_("Some changes remain. Undo takes them back."));
    g_autofree char *kept = ocs_strings_join(result->kept, " ");
    return g_strchomp(g_strjoin(" ", _("The changes were taken back."), kept, NULL));
}

void ocs_fix_result_free(OcsFixResult *result)
{
    ocs_record_unref(result->report);
    g_free(result->run);
    g_ptr_array_unref(result->applied);
    g_ptr_array_unref(result->withheld);
    g_ptr_array_unref(result->kept);
    g_clear_error(&result->error);
    g_clear_pointer(&result->failed, ocs_record_unref);
    g_free(result);
}
