#include "engine/runs.h"

#include "apply/action.h"
#include "apply/journal.h"
#include "base/text.h"

GPtrArray *ocs_list_runs(const OcsUser *user, OcsScope scope)
{ /* A user's link must not make an administrator read for them. */
    ocs_os_act_as(scope == OCS_SCOPE_USER ? user : NULL);
    GPtrArray *runs = ocs_journal_list(scope, user);
    ocs_os_act_as(NULL);
    return runs;
}

static void merge(OcsRun *run, const OcsRun *part)
{ /* A run is only as far along as its slower half. */
    run->status = MIN(run->status, part->status);
    OCS_EACH (const OcsStep, step, part->steps)
        g_ptr_array_add(run->steps, ocs_record_ref(step));
    OCS_EACH (const OcsChange, change, part->changes)
        g_ptr_array_add(run->changes, ocs_record_ref(change));
    ocs_devices_add_passed(run->working, part->working);
    ocs_strings_add_all(run->kept, part->kept);
    if (!*run->unreadable)
        ocs_set(&run->unreadable, part->unreadable);
}

GPtrArray *ocs_list_all_runs(const OcsUser *user)
{
    GPtrArray *runs = ocs_list_runs(user, OCS_SCOPE_SYSTEM);
    g_autoptr(GPtrArray) personal = ocs_list_runs(user, OCS_SCOPE_USER);
    OCS_EACH (const OcsRun, part, personal) {
        OcsRun *run = ocs_runs_find(runs, part->id);
        if (run)
            merge(run, part);
        else
            g_ptr_array_add(runs, ocs_record_ref(part));
    }
    ocs_runs_sort(runs);
    return runs;
}

/* Neither this session nor a running service has heard of these. */
static void note_steps(const OcsRun *run, OcsFacts *facts)
{
    g_autoptr(GDateTime) started = g_date_time_new_from_iso8601(run->started, NULL);
    OCS_EACH (const OcsStep, step, run->steps) {
        if (ocs_action_of(step) == &ocs_action_unset_variable)
            ocs_strings_add(facts->unset_variables, step->target);
        else if (started && step->scope == OCS_SCOPE_SYSTEM && ocs_action_of(step) != &ocs_action_restart_service)
            facts->repaired = MAX(facts->repaired, g_date_time_to_unix(started));
    }
}

void ocs_read_runs(const OcsUser *user, OcsFacts *facts)
{
    g_autoptr(GPtrArray) runs = ocs_list_all_runs(user);
    g_autofree char *boot = ocs_os_boot_id();
    ocs_set(&facts->unfinished_run, "");
    OCS_EACH (const OcsRun, run, runs) {
        if (run->status == OCS_RUN_UNFINISHED && !*run->unreadable)
            ocs_set(&facts->unfinished_run, run->id);
        facts->restart_pending |= ocs_run_can_be_undone(run) && *boot && g_str_equal(run->restart_since, boot);
        if (ocs_run_can_be_undone(run))
            note_steps(run, facts);
    }
}
