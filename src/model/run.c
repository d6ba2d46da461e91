#include "model/run.h"

#include <glib/gi18n.h>

const char *const ocs_run_status_names[] = {"unfinished", "finished", "rolled-back", "undone", NULL};
static const char *const change_kind_names[] = {
    "file", "folder", "membership", "registry-key", "registry-value", "packages", "tree", "installer", NULL};

OCS_DEFINE_RECORD(OcsState, ocs_state, OCS_BOOLEAN(OcsState, exists), OCS_BYTES(OcsState, contents),
                  OCS_BOOLEAN(OcsState, link), OCS_INTEGER(OcsState, mode), OCS_INTEGER(OcsState, owner),
                  OCS_INTEGER(OcsState, group));

OCS_DEFINE_RECORD(OcsChange, ocs_change, OCS_ENUM(OcsChange, kind, change_kind_names), OCS_STRING(OcsChange, target),
                  OCS_STRING(OcsChange, name), OCS_INTEGER(OcsChange, bits), OCS_RECORD(OcsChange, before, ocs_state),
                  OCS_RECORD(OcsChange, after, ocs_state), OCS_STRINGS(OcsChange, packages),
                  OCS_STRINGS(OcsChange, configured), OCS_BOOLEAN(OcsChange, tied_to_next),
                  OCS_BOOLEAN(OcsChange, undone), OCS_STRING(OcsChange, pending));

OCS_DEFINE_RECORD(OcsRun, ocs_run, OCS_STRING(OcsRun, id), OCS_STRING(OcsRun, started),
                  OCS_ENUM(OcsRun, status, ocs_run_status_names), OCS_RECORDS(OcsRun, steps, ocs_step),
                  OCS_RECORDS(OcsRun, changes, ocs_change), OCS_STRINGS(OcsRun, kept),
                  OCS_STRING(OcsRun, restart_since), OCS_RECORDS(OcsRun, working, ocs_device));

OcsChange *ocs_change_of(OcsChangeKind kind, const char *target, const char *name)
{
    OcsChange *change = ocs_change_new();
    change->kind = kind;
    ocs_set(&change->target, target);
    ocs_set(&change->name, name);
    return change;
}

gboolean ocs_change_is_container(const OcsChange *change)
{
    return change->kind == OCS_CHANGE_FOLDER || change->kind == OCS_CHANGE_REGISTRY_KEY;
}

void ocs_state_set_contents(OcsState *state, const void *data, gsize size)
{
    g_bytes_unref(state->contents);
    state->contents = g_bytes_new(data, size);
    state->exists = TRUE;
}

gboolean ocs_state_equal(const OcsState *first, const OcsState *second)
{
    if (!first->exists || !second->exists)
        return first->exists == second->exists;
    return first->link == second->link && first->mode == second->mode &&
           g_bytes_equal(first->contents, second->contents);
}

char *ocs_run_new_id(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *second = g_date_time_format(now, "%Y%m%d-%H%M%S");
    return g_strdup_printf("%s-%03d", second, g_date_time_get_microsecond(now) / 1000);
}

gboolean ocs_run_id_is_valid(const char *id)
{
    return g_regex_match_simple("^[0-9]{8}-[0-9]{6}-[0-9]{3}$", id, G_REGEX_DOLLAR_ENDONLY, 0);
}

gboolean ocs_run_can_be_undone(const OcsRun *run)
{
    return run->status == OCS_RUN_UNFINISHED || run->status == OCS_RUN_FINISHED;
}

const char *ocs_run_status_describe(OcsRunStatus status)
{
    static const char *const words[] = {N_("unfinished"), N_("applied"), N_("rolled back"), N_("undone")};
    return _(words[status]);
}

void ocs_devices_add_passed(GPtrArray *list, const GPtrArray *devices)
{
    OCS_EACH (const OcsDevice, device, devices) {
        if (device->test == OCS_TEST_PASSED)
            g_ptr_array_add(list, ocs_record_ref(device));
    }
}

char *ocs_run_describe(const OcsRun *run)
{
    g_autoptr(GDateTime) started = g_date_time_new_from_iso8601(run->started, NULL);
    g_autoptr(GDateTime) local = started ? g_date_time_to_local(started) : NULL;
    g_autofree char *when = local ? g_date_time_format(local, "%F %R") : NULL;
    return g_strdup_printf("%s, %s", when ? when : run->started, ocs_run_status_describe(run->status));
}

OcsRun *ocs_runs_find(const GPtrArray *runs, const char *id)
{
    OCS_EACH (OcsRun, run, runs) {
        if (g_str_equal(run->id, id))
            return run;
    }
    return NULL;
}
