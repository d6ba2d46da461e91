/* Making the changes of a step: first in the journal, and then on the machine. */
#include "apply/apply.h"
#include "base/error.h"
#include "base/files.h"
#include "os/change.h"
#include "os/paths.h"

#include <errno.h>
#include <glib/gi18n.h>

static void add_to_run(OcsRun *run, OcsChange *change)
{
    /* A package manager or an installer that has started comes to its end without us. */
    if (change->kind != OCS_CHANGE_PACKAGES && change->kind != OCS_CHANGE_INSTALLER)
        ocs_take(&change->pending, ocs_step_key(run->steps->pdata[run->steps->len - 1]));
    g_ptr_array_add(run->changes, change);
}

gboolean ocs_journal_change(const OcsApplier *applier, OcsRun *run, OcsChange *change, GError **error)
{
    add_to_run(run, change);
    return ocs_journal_save(applier->journal, run, error);
}

/* Undo could not find a name that JSON cannot hold, nor read back a file beyond the limit. */
static gboolean check_undoable(const OcsChange *change, GError **error)
{
    const gboolean too_large = g_bytes_get_size(change->after->contents) > OCS_STATE_LIMIT;
    return (!too_large && g_utf8_validate(change->target, -1, NULL)) ||
           ocs_fail(error, OCS_ERROR_REFUSED, _("Cannot change %s: %s"), change->target,
                    g_strerror(too_large ? EFBIG : EILSEQ));
}

static gboolean make(const OcsChange *change, GError **error)
{
    g_autoptr(OcsState) read_back = ocs_state_new();
    if (!ocs_os_write_state(change, change->after, error) || !ocs_os_read_state(change, read_back, error))
        return FALSE;
    return ocs_state_equal(read_back, change->after) ||
           ocs_fail(error, OCS_ERROR_FAILED, _("%s did not keep what was written to it."), change->target);
}

gboolean ocs_apply_changes(const OcsApplier *applier, OcsRun *run, const GPtrArray *changes, GError **error)
{
    const guint first = run->changes->len;
    OCS_EACH (OcsChange, change, changes) {
        if (!check_undoable(change, error) || !ocs_os_read_state(change, change->before, error))
            return FALSE;
        if (!ocs_state_equal(change->before, change->after))
            add_to_run(run, ocs_record_ref(change));
    }
    /* All at once, so that the journal knows what an interrupted step still had to do. */
    if (run->changes->len > first && !ocs_journal_save(applier->journal, run, error))
        return FALSE;
    for (guint i = first; i < run->changes->len; i++) {
        if (!make(run->changes->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

gboolean ocs_check_scope(const OcsApplier *applier, const OcsChange *change, GError **error)
{
    return !applier->user || ocs_os_is_personal(change) ||
           ocs_fail(error, OCS_ERROR_REFUSED, _("A user's journal cannot change %s."), change->target);
}

gboolean ocs_change_is_at(const OcsChange *change, const OcsState *state)
{
    g_autoptr(OcsState) now = ocs_state_new();
    return ocs_os_read_state(change, now, NULL) && ocs_state_equal(now, state);
}

static gboolean is_on_disk(const OcsChange *change)
{
    return change->kind == OCS_CHANGE_FILE || change->kind == OCS_CHANGE_FOLDER || change->kind == OCS_CHANGE_TREE;
}

gboolean ocs_change_is_exposed(const OcsApplier *applier, const OcsChange *change)
{
    g_autofree char *folder = g_path_get_dirname(change->target);
    return !applier->user && is_on_disk(change) && !ocs_os_is_admin_only(folder, OCS_GUARD_FILE);
}

gboolean ocs_discard_draft(const OcsChange *change, GError **error)
{
    g_autofree char *draft = g_strconcat(change->target, OCS_DRAFT_SUFFIX, NULL);
    if (change->kind == OCS_CHANGE_TREE)
        return ocs_folder_remove(draft, error);
    return !is_on_disk(change) || ocs_file_remove(draft, error);
}

/* Only the rest of a step that has taken effect: one that had merely made its folders may no longer be wanted. */
static gboolean is_owed(const OcsChange *previous, const OcsChange *change)
{
    return previous && g_str_equal(previous->pending, change->pending) && !ocs_change_is_container(previous) &&
           !previous->undone && change->kind != OCS_CHANGE_TREE && ocs_change_is_at(previous, previous->after) &&
           ocs_change_is_at(change, change->before);
}

gboolean ocs_complete_changes(const OcsApplier *applier, const OcsRun *run, GError **error)
{
    OCS_EACH (const OcsChange, change, run->changes) {
        const OcsChange *previous = change_index ? run->changes->pdata[change_index - 1] : NULL;
        if (change->undone || ocs_change_is_exposed(applier, change))
            continue;
        if (!ocs_check_scope(applier, change, error) || !ocs_discard_draft(change, error) ||
            (*change->pending && is_owed(previous, change) && !make(change, error)))
            return FALSE;
    }
    return TRUE;
}
