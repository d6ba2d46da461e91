/* Taking changes back. Only what is still as we left it is restored; the rest is reported. */
#include "apply/apply.h"

#include "apply/tree.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "os/change.h"
#include "packages/packages.h"

#include <glib/gi18n.h>

static gboolean keep_changed(OcsRun *run, const char *what)
{
    ocs_strings_add_printf(run->kept, _("%s has been changed since, and was left as it is."), what);
    return TRUE;
}

/* An undo that could not keep its bookmarks may have gone further back than this change already. */
static gboolean is_back(const OcsRun *run, guint position, const OcsState *now)
{
    const OcsChange *change = run->changes->pdata[position];
    for (guint i = position + 1; i-- > 0;) {
        const OcsChange *earlier = run->changes->pdata[i];
        if (earlier->kind == change->kind && earlier->bits == change->bits &&
            g_str_equal(earlier->target, change->target) && g_str_equal(earlier->name, change->name) &&
            ocs_state_equal(now, earlier->before))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_held_by_next(const OcsRun *run, guint position)
{
    const OcsChange *change = run->changes->pdata[position];
    const OcsChange *next = position + 1 < run->changes->len ? run->changes->pdata[position + 1] : NULL;
    return change->tied_to_next && next && !ocs_change_is_at(next, next->before);
}

/* Trying again would not help: a file has become a folder or grown past the limit, or its folder is gone. */
static gboolean is_someones_doing(const GError *error)
{
    return g_error_matches(error, OCS_ERROR, OCS_ERROR_REFUSED) || g_error_matches(error, OCS_ERROR, OCS_ERROR_INPUT) ||
           g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ISDIR) ||
           g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_INVAL);
}

static gboolean undo_state(OcsRun *run, guint position, GError **error)
{
    const OcsChange *change = run->changes->pdata[position];
    g_autofree char *what = g_strjoin(*change->name ? ": " : "", change->target, change->name, NULL);
    g_autoptr(OcsState) now = ocs_state_new();
    g_autoptr(GError) cause = NULL;
    if (ocs_os_read_state(change, now, &cause) && !ocs_state_equal(now, change->after))
        return is_back(run, position, now) || keep_changed(run, what);

    if (!cause && is_held_by_next(run, position)) {
        ocs_strings_add_printf(run->kept, _("%s is now needed by something else, and was kept."), what);
        return TRUE;
    }
    if (!cause && ocs_os_write_state(change, change->before, &cause))
        return TRUE;
    if (!is_someones_doing(cause)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    if (!ocs_change_is_container(change))
        return keep_changed(run, what);
    ocs_strings_add_printf(run->kept, _("%s now holds something else, and was kept."), what);
    return TRUE;
}

static gboolean undo_packages(const OcsApplier *applier, const OcsRun *run, const OcsChange *change, GError **error)
{
    g_autoptr(GPtrArray) needed = ocs_strings_new();
    if (!ocs_packages_remove(change, needed, applier->progress, error))
        return FALSE;
    g_autofree char *names = ocs_strings_join(needed, ", ");
    if (needed->len)
        ocs_strings_add_printf(run->kept, _("These packages were kept, because others need them: %s."), names);
    return TRUE;
}

static gboolean undo_tree(OcsRun *run, const OcsChange *change, GError **error)
{
    if (!g_file_test(change->target, G_FILE_TEST_EXISTS))
        return TRUE;
    if (!ocs_tree_matches(change->target, change->after))
        return keep_changed(run, change->target);
    /* Renamed first, so that an interruption leaves a draft and not half a runtime. */
    g_autofree char *draft = g_strconcat(change->target, OCS_DRAFT_SUFFIX, NULL);
    return (ocs_os_rename(change->target, draft, NULL) && ocs_folder_remove(draft, NULL)) ||
           ocs_fail(error, OCS_ERROR_FAILED, _("Cannot remove %s. Close the programs that use OpenCL, and try again."),
                    change->target);
}

static gboolean undo_by_kind(const OcsApplier *applier, OcsRun *run, guint position, GError **error)
{
    const OcsChange *change = run->changes->pdata[position];
    switch (change->kind) {
    case OCS_CHANGE_PACKAGES:
        return undo_packages(applier, run, change, error);
    case OCS_CHANGE_TREE:
        return undo_tree(run, change, error);
    case OCS_CHANGE_INSTALLER:
        ocs_strings_add_printf(run->kept,
                               _("The installer of %s has run. Remove it in Settings, Apps, or for a driver use Roll "
                                 "Back Driver in Device Manager."),
                               change->target);
        return TRUE;
    default:
        return undo_state(run, position, error);
    }
}

static gboolean undo_change(const OcsApplier *applier, OcsRun *run, guint position, GError **error)
{
    OcsChange *change = run->changes->pdata[position];
    if (change->undone)
        return TRUE;
    /* On a full disk, going on matters more than the bookmark: every undo can be repeated. */
    run->status = OCS_RUN_UNFINISHED;
    ocs_journal_save(applier->journal, run, NULL);
    if (ocs_change_is_exposed(applier, change))
        change->undone = ocs_change_is_at(change, change->before) || keep_changed(run, change->target);
    else
        change->undone = ocs_check_scope(applier, change, error) && ocs_discard_draft(change, error) &&
                         undo_by_kind(applier, run, position, error);
    return change->undone;
}

gboolean ocs_undo_changes(const OcsApplier *applier, OcsRun *run, GError **error)
{
    for (guint i = run->changes->len; i-- > 0;) {
        if (!undo_change(applier, run, i, error))
            return FALSE;
    }
    return TRUE;
}

gboolean ocs_undo_attempt(const OcsApplier *applier, OcsRun *run, const char *key, GError **error)
{
    for (guint i = run->changes->len; i-- > 0;) {
        const OcsChange *change = run->changes->pdata[i];
        /* Another step may have come to use its folders. */
        if (g_str_equal(change->pending, key) && !ocs_change_is_container(change) &&
            !undo_change(applier, run, i, error))
            return FALSE;
    }
    return TRUE;
}
