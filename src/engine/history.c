#include "apply/journal.h"
#include "base/error.h"
#include "base/text.h"
#include "engine/changer.h"

#include <glib/gi18n.h>
#include <string.h>

static int compare_ids(const void *first, const void *second)
{
    return strcmp((*(const OcsRun *const *)first)->id, (*(const OcsRun *const *)second)->id);
}

GPtrArray *ocs_engine_history(const OcsEngine *engine, GError **error)
{
    g_autoptr(GPtrArray) runs = ocs_journal_list(OCS_SCOPE_SYSTEM, engine->user, error);
    g_autoptr(GPtrArray) personal = runs ? ocs_journal_list(OCS_SCOPE_USER, engine->user, error) : NULL;
    if (!personal)
        return NULL;
    OCS_EACH (const OcsRun, part, personal) {
        OcsRun *run = ocs_runs_find(runs, part->id);
        if (!run) {
            g_ptr_array_add(runs, ocs_record_ref(part));
            continue;
        }
        /* A run is only as far along as its slower half. */
        run->status = MIN(run->status, part->status);
        OCS_EACH (const OcsStep, step, part->steps)
            g_ptr_array_add(run->steps, ocs_record_ref(step));
        ocs_devices_add_passed(run->working, part->working);
        ocs_strings_add_all(run->kept, part->kept);
    }
    g_ptr_array_sort(runs, compare_ids);
    return g_steal_pointer(&runs);
}

OcsRun *ocs_engine_find_undoable(const OcsEngine *engine, const char *id, GError **error)
{
    g_autoptr(GPtrArray) runs = ocs_engine_history(engine, error);
    if (!runs)
        return NULL;
    if (id && !ocs_runs_find(runs, id)) {
        ocs_fail(error, OCS_ERROR_INPUT, _("There is no run “%s”. “opencl-setup history” lists them."), id);
        return NULL;
    }
    for (guint i = runs->len; i-- > 0;) {
        const OcsRun *run = runs->pdata[i];
        if (ocs_run_can_be_undone(run) && (!id || g_str_equal(run->id, id)))
            return ocs_record_ref(run);
    }
    return NULL;
}

OcsRun *ocs_engine_undo(const OcsEngine *engine, const OcsRun *run, GError **error)
{
    g_autoptr(OcsChanger) changer = ocs_changer_new(engine, run->id);
    if (!ocs_changer_open_recorded(changer, error))
        return NULL;
    ocs_progress_activity(engine->progress, _("Undoing the changes"));
    g_autoptr(GPtrArray) runs =
        ocs_changer_conclude(changer, OCS_REQUEST_UNDO, error) ? ocs_engine_history(engine, error) : NULL;
    if (!runs)
        return NULL;
    const OcsRun *undone = ocs_runs_find(runs, run->id);
    if (undone)
        return ocs_record_ref(undone);
    /* It was interrupted in its very first write, and nothing is left of it. */
    OcsRun *trace = ocs_run_new();
    ocs_set(&trace->id, run->id);
    trace->status = OCS_RUN_UNDONE;
    return trace;
}
