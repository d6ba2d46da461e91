/* Installing a download. The front end's files may change at any moment, so only our own copies are checked and used.
 */
#include "apply/apply.h"
#include "apply/tree.h"
#include "apply/verify.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "os/change.h"
#include "os/install.h"
#include "os/paths.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
    const OcsApplier *applier;
    OcsRun *run;
    const OcsProduct *product;
    const char *staging;
    GPtrArray *copies;
} Installation;

/* The step has a path for each of the catalog's files, empty for a package that is left out. */
static gboolean stage(const Installation *installation, const OcsStep *step, GError **error)
{
    const OcsDownload *download = installation->product->download;
    if (step->files->len != download->files->len || download->format == OCS_FORMAT_NONE ||
        download->format == OCS_FORMAT_SDK)
        return ocs_fail(error, OCS_ERROR_REFUSED, _("These are not the files of %s."), installation->product->name);
    OCS_EACH (const OcsFile, file, download->files) {
        const char *given = step->files->pdata[file_index];
        if (!*given && *file->unless_version && download->format == OCS_FORMAT_DEBS)
            continue;
        char *copy = g_build_filename(installation->staging, ocs_file_name(file), NULL);
        g_ptr_array_add(installation->copies, copy);
        if (!ocs_os_is_local(given))
            return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is not on this computer's own disks."), given);
        g_autofree char *limit = g_format_size_full(OCS_DOWNLOAD_LIMIT, G_FORMAT_SIZE_IEC_UNITS);
        if (ocs_file_size(given) > OCS_DOWNLOAD_LIMIT)
            return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is larger than %s"), given, limit);
        if (!ocs_os_check_space(installation->staging, ocs_file_size(given), error) ||
            !ocs_file_copy(given, copy, error) || !ocs_verify_download(download, file, copy, step->substitute, error))
            return FALSE;
    }
    return TRUE;
}

static char *unpack(const Installation *installation, const char *folder, GError **error)
{
    const char *library = installation->product->download->library;
    if (!ocs_tree_unpack(installation->copies->pdata[0], folder, error))
        return NULL;
    char *path = ocs_tree_find(folder, library);
    if (!path)
        ocs_fail(error, OCS_ERROR_FAILED, _("The archive has no %s."), library);
    return path;
}

static gboolean make_runtimes_folder(const Installation *installation, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) changes = ocs_records_new();
    ocs_os_add_new_folder(changes, folder);
    return ocs_apply_changes(installation->applier, installation->run, changes, error) &&
           ocs_os_check_admin_only(folder, OCS_GUARD_FOLDER, error);
}

static gboolean install_archive(const Installation *installation, GError **error)
{
    g_autofree char *parent = ocs_os_runtimes_folder();
    g_autofree char *folder = g_build_filename(parent, installation->product->id, NULL);
    g_autofree char *draft = g_strconcat(folder, OCS_DRAFT_SUFFIX, NULL);
    g_autoptr(OcsChange) tree = ocs_change_of(OCS_CHANGE_TREE, folder, "");
    if (g_file_test(folder, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s exists already."), folder);
    if (!make_runtimes_folder(installation, parent, error) ||
        !ocs_journal_change(installation->applier, installation->run, ocs_record_ref(tree), error))
        return FALSE;
    g_autofree char *library = ocs_discard_draft(tree, error) ? unpack(installation, draft, error) : NULL;
    if (!library)
        return FALSE;

    ocs_tree_describe(draft, tree->after);
    if (!ocs_journal_save(installation->applier->journal, installation->run, error))
        return FALSE;
    if (!ocs_os_rename(draft, folder, error))
        return FALSE;

    g_autoptr(OcsStep) registration = ocs_step_new();
    registration->kind = OCS_STEP_REGISTER;
    registration->bits = 64;
    ocs_take(&registration->target, g_strconcat(installation->product->id, ".icd", NULL));
    ocs_take(&registration->value, g_strconcat(folder, library + strlen(draft), NULL));
    return ocs_apply_settings(installation->applier, installation->run, registration, error);
}

static gboolean install_loader(const Installation *installation, GError **error)
{
    g_autofree char *folder = g_build_filename(installation->staging, "unpacked", NULL);
    g_autofree char *loader = unpack(installation, folder, error);
    g_autoptr(GPtrArray) changes = ocs_records_new();
    return loader && ocs_os_expand_loader(loader, changes, error) &&
           ocs_apply_changes(installation->applier, installation->run, changes, error);
}

static gboolean run_installer(const Installation *installation, GError **error)
{
    const OcsProduct *product = installation->product;
    gint64 code = 0;
    if (!ocs_journal_change(installation->applier, installation->run,
                            ocs_change_of(OCS_CHANGE_INSTALLER, product->name, ""), error) ||
        !ocs_os_run_installer(installation->copies->pdata[0], product->download->arguments, &code, error))
        return FALSE;
    const char *message = "";
    OCS_EACH (const OcsExitCode, known, product->download->exit_codes) {
        if (known->code != code)
            continue;
        if (known->meaning == OCS_EXIT_RESTART)
            ocs_take(&installation->run->restart_since, ocs_os_boot_id());
        if (known->meaning != OCS_EXIT_FAILED)
            return TRUE;
        message = ocs_catalog_text(known->message);
    }
    return ocs_fail(error, OCS_ERROR_FAILED, _("The installer of %s failed with code %ld. %s"), product->name,
                    (long)code, message);
}

static gboolean install(const Installation *installation, GError **error)
{
    switch (installation->product->download->format) {
    case OCS_FORMAT_DEBS:
        return ocs_apply_packages(installation->applier, installation->run, installation->copies, error);
    case OCS_FORMAT_ARCHIVE:
        return install_archive(installation, error);
    case OCS_FORMAT_LOADER:
        return install_loader(installation, error);
    default:
        return run_installer(installation, error);
    }
}

gboolean ocs_apply_download(const OcsApplier *applier, OcsRun *run, const OcsProduct *product, const OcsStep *step,
                            GError **error)
{
    g_autofree char *staging = ocs_journal_staging_folder();
    g_autoptr(GPtrArray) copies = ocs_strings_new();
    const Installation installation = {applier, run, product, staging, copies};
    /* The run is on disk before the copies, so that undo finds those that an interruption leaves. */
    const gboolean installed = ocs_journal_save(applier->journal, run, error) && ocs_folder_remove(staging, error) &&
                               ocs_os_make_private_folder(staging, error) && stage(&installation, step, error) &&
                               install(&installation, error);
    ocs_folder_remove(staging, NULL);
    return installed;
}
