/* Choosing the run to take back, and having both scopes do it. */
#include "base/error.h"
#include "engine/changer.h"
#include "engine/engine.h"
#include "engine/runs.h"

#include <glib/gi18n.h>

OcsRun *ocs_engine_find_undoable(const OcsEngine *engine, const char *id, GError **error)
{
    g_autoptr(GPtrArray) runs = ocs_list_all_runs(engine->user);
    for (guint i = runs->len; i-- > 0;) {
        const OcsRun *run = runs->pdata[i];
        if (id && *run->id && !g_str_equal(run->id, id))
            continue;
        if (ocs_run_can_be_undone(run) || (id && ocs_run_has_remains(run)))
            return ocs_record_ref(run);
        /* It may be the very one that is meant, so an earlier one is not taken in its place. */
        if (*run->unreadable) {
            ocs_fail(error, OCS_ERROR_FAILED, "%s\n%s", run->unreadable,
                     _("That run cannot be undone until its journal can be read. To undo another, give its id: "
                       "“opencl-setup history” lists them."));
            return NULL;
        }
        if (id)
            return NULL;
    }
    if (id)
        ocs_fail(error, OCS_ERROR_INPUT, _("There is no run “%s”. “opencl-setup history” lists them."), id);
    return NULL;
}

static OcsRun *fail_undoable(const char *id, const char *reason, OcsError code, GError **error)
{
    g_autofree char *advice =
        g_strdup_printf(_("The run can still be undone. Once that is mended, undo it again: opencl-setup undo %s"), id);
    ocs_fail(error, code, "%s\n%s", reason, advice);
    return NULL;
}

OcsRun *ocs_engine_undo(const OcsEngine *engine, const OcsRun *run, GError **error)
{
    g_autoptr(OcsChanger) changer = ocs_changer_new(engine);
    g_autoptr(GError) obstacle = NULL;
    if (!ocs_changer_open_run(changer, run->id, error))
        return NULL;
    ocs_progress_activity(engine->progress, _("Undoing the changes"));
    if (!ocs_changer_conclude(changer, OCS_REQUEST_UNDO, &obstacle))
        return fail_undoable(run->id, obstacle->message,
                             obstacle->domain == OCS_ERROR ? (OcsError)obstacle->code : OCS_ERROR_FAILED, error);
    g_autoptr(GPtrArray) runs = ocs_list_all_runs(engine->user);
    const OcsRun *undone = ocs_runs_find(runs, run->id);
    /* A folder that cannot be listed may hold the run's other half. */
    const OcsRun *doubtful = undone && *undone->unreadable ? undone : ocs_runs_find(runs, "");
    if (doubtful)
        return fail_undoable(run->id, doubtful->unreadable, OCS_ERROR_FAILED, error);
    if (undone)
        return ocs_record_ref(undone);
    /* It was interrupted in its very first write, and nothing is left of it. */
    OcsRun *trace = ocs_run_new();
    ocs_set(&trace->id, run->id);
    trace->status = OCS_RUN_UNDONE;
    return trace;
}
