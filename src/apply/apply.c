#include "apply/apply.h"

#include "base/error.h"
#include "os/change.h"
#include "packages/packages.h"

#include <glib/gi18n.h>

gboolean ocs_apply_settings(const OcsApplier *applier, OcsRun *run, const OcsStep *step, GError **error)
{
    g_autoptr(GPtrArray) changes = ocs_records_new();
    return ocs_os_expand_step(step, applier->user, changes, error) && ocs_apply_changes(applier, run, changes, error);
}

static gboolean try_packages(const OcsApplier *applier, OcsRun *run, const GPtrArray *wanted, GError **error)
{
    g_autoptr(OcsChange) change = ocs_change_of(OCS_CHANGE_PACKAGES, "", "");
    return ocs_packages_plan(wanted, change, error) &&
           ocs_journal_change(applier, run, ocs_record_ref(change), error) &&
           ocs_packages_install(wanted, applier->progress, error);
}

gboolean ocs_apply_packages(const OcsApplier *applier, OcsRun *run, const GPtrArray *wanted, GError **error)
{
    g_autoptr(GError) first = NULL;
    if (try_packages(applier, run, wanted, &first))
        return TRUE;
    /* Stale lists name files that the mirror no longer has. */
    if (g_error_matches(first, OCS_ERROR, OCS_ERROR_FAILED) && ocs_packages_refresh(applier->progress, NULL))
        return try_packages(applier, run, wanted, error);
    g_propagate_error(error, g_steal_pointer(&first));
    return FALSE;
}

/* The names come from the catalog. The request only says which product it means. */
static gboolean install_product(const OcsApplier *applier, OcsRun *run, const OcsProduct *product, GError **error)
{
    g_autoptr(OcsSystem) system = ocs_system_new();
    ocs_os_read_system(system);
    ocs_packages_describe(system);
    const OcsPackageSet *set = ocs_product_find_packages(product, system);
    if (!set || set->names->len == 0)
        return ocs_fail(error, OCS_ERROR_REFUSED, _("The catalog has no packages of %s for this system."),
                        product->name);
    g_autoptr(GPtrArray) names = ocs_package_set_names(set, system);
    return ocs_apply_packages(applier, run, names, error);
}

static gboolean install(const OcsApplier *applier, OcsRun *run, const OcsStep *step, GError **error)
{
    const OcsProduct *product = ocs_catalog_find_product(applier->catalog, step->product);
    if (!product)
        return ocs_fail(error, OCS_ERROR_REFUSED, _("The catalog has no product “%s”."), step->product);
    if (product->driver && !step->driver)
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is a driver, which needs its own consent."), product->name);
    if (step->kind == OCS_STEP_INSTALL_DOWNLOAD)
        return ocs_apply_download(applier, run, product, step, error);
    if (!install_product(applier, run, product, error))
        return FALSE;
    if (step->driver)
        ocs_take(&run->restart_since, ocs_os_boot_id());
    return TRUE;
}

static gboolean apply_by_kind(const OcsApplier *applier, OcsRun *run, const OcsStep *step, GError **error)
{
    switch (step->kind) {
    case OCS_STEP_REFRESH_PACKAGES:
        return ocs_packages_refresh(applier->progress, error);
    case OCS_STEP_REINSTALL_PACKAGES:
        return ocs_packages_reinstall(step->packages, applier->progress, error);
    case OCS_STEP_INSTALL_PACKAGES:
    case OCS_STEP_INSTALL_DOWNLOAD:
        return install(applier, run, step, error);
    default:
        return ocs_apply_settings(applier, run, step, error);
    }
}

static gboolean apply_step(const OcsApplier *applier, OcsRun *run, const OcsStep *step, GError **error)
{
    if ((step->scope == OCS_SCOPE_USER) != (applier->user != NULL))
        return ocs_fail(error, OCS_ERROR_REFUSED,
                        _("A user's own settings are never changed with administrator rights."));
    if (applier->user && step->kind < OCS_STEP_REGISTER)
        return ocs_fail(error, OCS_ERROR_REFUSED, _("This kind of step does not apply here."));
    /* Even one that was taken back: an interruption can leave the other scope's half of it unfinished. */
    run->status = OCS_RUN_UNFINISHED;
    g_autofree char *key = ocs_step_key(step);
    if (!ocs_undo_attempt(applier, run, key, error))
        return FALSE;
    g_ptr_array_add(run->steps, ocs_record_ref(step));
    if (!apply_by_kind(applier, run, step, error))
        return FALSE;
    OCS_EACH (OcsChange, change, run->changes) {
        if (g_str_equal(change->pending, key))
            ocs_set(&change->pending, "");
    }
    return ocs_journal_save(applier->journal, run, error);
}

static gboolean conclude(const OcsApplier *applier, OcsRun *run, OcsRequestKind kind, GError **error)
{
    const gboolean finishing = kind == OCS_REQUEST_FINISH;
    if (!(finishing ? ocs_complete_changes(applier, run, error) : ocs_undo_changes(applier, run, error)) ||
        !ocs_journal_tidy(applier->journal, error))
        return FALSE;
    if (finishing)
        run->status = OCS_RUN_FINISHED;
    else
        run->status = kind == OCS_REQUEST_UNDO ? OCS_RUN_UNDONE : OCS_RUN_ROLLED_BACK;
    return ocs_journal_save(applier->journal, run, error);
}

gboolean ocs_serve(const OcsApplier *applier, const OcsRequest *request, GError **error)
{
    if (request->kind == OCS_REQUEST_HELLO)
        return TRUE;
    g_autoptr(OcsRun) run = ocs_journal_load(applier->journal, request->run, error);
    if (!run)
        return FALSE;
    if (request->kind == OCS_REQUEST_APPLY) {
        if (run->steps->len == 0)
            ocs_devices_add_passed(run->working, request->working);
        return apply_step(applier, run, request->step, error);
    }
    if (run->steps->len == 0 || !ocs_run_can_be_undone(run))
        return ocs_journal_tidy(applier->journal, error);
    if (request->kind != OCS_REQUEST_REOPEN)
        return conclude(applier, run, request->kind, error);
    run->status = OCS_RUN_UNFINISHED;
    return ocs_journal_save(applier->journal, run, error);
}
