/* Turns a step into registry changes. Everything in a step is treated as hostile. */
#include "base/error.h"
#include "base/text.h"
#include "formats/pe-file.h"
#include "formats/search-path.h"
#include "os/app-steps.h"
#include "os/change.h"
#include "os/images.h"
#include "os/paths.h"
#include "os/windows/folders.h"
#include "os/windows/registry.h"

#include <glib/gi18n.h>
#include <string.h>

/* cmd.exe ignores a longer PATH. One that is longer already is not made worse by growing. */
#define LONGEST_FOR_CMD 8191

/* A change whose state after is, so far, the present one. */
static OcsChange *add_edit(GPtrArray *changes, const char *key, const char *name, gint64 bits, GError **error)
{
    OcsChange *change = ocs_change_of(OCS_CHANGE_REGISTRY_VALUE, key, name);
    g_ptr_array_add(changes, change);
    change->bits = bits;
    return ocs_os_read_state(change, change->after, error) ? change : NULL;
}

static void make_vendors_key(GPtrArray *changes, gint64 bits)
{
    static const char *const keys[] = {"HKLM\\SOFTWARE\\Khronos", "HKLM\\SOFTWARE\\Khronos\\OpenCL",
                                       OCS_MACHINE_VENDORS};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        OcsChange *change = ocs_change_of(OCS_CHANGE_REGISTRY_KEY, keys[i], "");
        g_ptr_array_add(changes, change);
        change->bits = bits;
        change->after->exists = TRUE;
    }
}

static gboolean check_library(const char *name, gint64 bits, GError **error)
{
    g_autofree char *full = ocs_os_is_local(name) ? ocs_full_path(name) : g_strdup("");
    g_autofree char *path = ocs_redirect(full, bits);
    g_autoptr(OcsImage) pe = ocs_pe_read(path);
    if (!pe || pe->bits != bits || !ocs_image_exports(pe, "clGetExtensionFunctionAddress"))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is not a %d-bit OpenCL runtime."), name, (int)bits);
    return ocs_os_check_admin_only(path, OCS_GUARD_LIBRARY, error);
}

/* A value that could work is only switched off. One that never could is removed; the journal keeps it. */
static gboolean retire(GPtrArray *changes, const char *name, gint64 bits, gboolean may_remove, GError **error)
{
    const OcsChange *change = add_edit(changes, OCS_MACHINE_VENDORS, name, bits, error);
    if (!change || !change->after->exists)
        return change != NULL;
    const gboolean valid =
        ocs_state_to_number(change->after) >= 0 &&
        (g_str_has_prefix(name, "\\\\") || (ocs_os_is_local(name) && g_file_test(name, G_FILE_TEST_EXISTS)));
    if (!*name || (may_remove && !valid))
        change->after->exists = FALSE;
    else
        ocs_state_set_number(change->after, 1);
    return TRUE;
}

static gboolean switch_on(GPtrArray *changes, const char *library, gint64 bits, GError **error)
{
    if (!check_library(library, bits, error))
        return FALSE;
    make_vendors_key(changes, bits);
    const OcsChange *change = add_edit(changes, OCS_MACHINE_VENDORS, library, bits, error);
    if (change)
        ocs_state_set_number(change->after, 0);
    return change != NULL;
}

static gboolean register_library(const OcsStep *step, GPtrArray *changes, GError **error)
{
    const gboolean replaces_another = *step->target && !ocs_same_path(step->target, step->value);
    return switch_on(changes, step->value, step->bits, error) &&
           (!replaces_another || retire(changes, step->target, step->bits, TRUE, error));
}

static OcsChange *edit_path(const OcsStep *step, GPtrArray *changes, GError **error)
{
    const char *key = step->scope == OCS_SCOPE_USER ? OCS_USER_ENVIRONMENT : OCS_MACHINE_ENVIRONMENT;
    OcsChange *change = add_edit(changes, key, "Path", 64, error);
    if (!change)
        return NULL;
    if (!change->after->exists)
        change->after->mode = REG_EXPAND_SZ;
    if (change->after->mode == REG_SZ || change->after->mode == REG_EXPAND_SZ)
        return change;
    ocs_fail(error, OCS_ERROR_REFUSED, _("Path in %s is not text, so it was left alone."), key);
    return NULL;
}

static glong expanded_length(const OcsState *path)
{
    g_autofree char *expanded = ocs_state_to_setting(path);
    return g_utf8_strlen(expanded, -1);
}

static gboolean check_length(const OcsChange *change, GError **error)
{
    const gboolean is_users = g_str_equal(change->target, OCS_USER_ENVIRONMENT);
    g_autoptr(OcsChange) other =
        ocs_change_of(change->kind, is_users ? OCS_MACHINE_ENVIRONMENT : OCS_USER_ENVIRONMENT, "Path");
    g_autoptr(OcsState) now = ocs_state_new();
    if (!ocs_os_read_state(change, now, error) || !ocs_os_read_state(other, other->before, error))
        return FALSE;
    const glong rest = expanded_length(other->before) + 1;
    return rest + expanded_length(now) > LONGEST_FOR_CMD || rest + expanded_length(change->after) <= LONGEST_FOR_CMD ||
           ocs_fail(error, OCS_ERROR_REFUSED,
                    _("PATH would grow past %d characters, and Command Prompt would then ignore all of it. Remove "
                      "folders that you no longer need, and try again."),
                    LONGEST_FOR_CMD);
}

static gboolean append_entry(OcsState *path, const char *entry, GError **error)
{
    g_autofree char *text = ocs_state_to_text(path);
    g_autofree char *expanded = ocs_expand(text);
    g_autofree char *folder = ocs_expand(entry);
    g_autoptr(GPtrArray) folders = ocs_split_path(expanded);
    if (ocs_paths_contain(folders, folder))
        return TRUE;

    g_autoptr(GBytes) longer = ocs_path_append(path->contents, entry);
    if (!longer)
        return ocs_fail(error, OCS_ERROR_REFUSED, _("PATH would be longer than Windows allows, so it was left alone."));
    ocs_state_set_contents(path, g_bytes_get_data(longer, NULL), g_bytes_get_size(longer));
    return TRUE;
}

static gboolean append_folder(const OcsStep *step, GPtrArray *changes, GError **error)
{
    if (!ocs_os_is_local(step->value) || strpbrk(step->value, ";%\"") || !g_file_test(step->value, G_FILE_TEST_IS_DIR))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("“%s” is not a folder that PATH can hold."), step->value);
    if (step->scope == OCS_SCOPE_SYSTEM && !ocs_os_check_admin_only(step->value, OCS_GUARD_FOLDER, error))
        return FALSE;
    const OcsChange *change = edit_path(step, changes, error);
    return change && append_entry(change->after, step->value, error) && check_length(change, error);
}

/* A stray percent sign before it can pair with the variable's first. */
static gboolean expands_at_end(const OcsState *path)
{
    g_autofree char *text = ocs_state_to_text(path);
    g_autofree char *longer = g_strconcat(text, ";%SystemRoot%", NULL);
    g_autofree char *expanded = ocs_expand(longer);
    return path->mode == REG_EXPAND_SZ && !g_str_has_suffix(expanded, "%");
}

static gboolean repair_path(const OcsStep *step, GPtrArray *changes, GError **error)
{
    const OcsChange *change = edit_path(step, changes, error);
    if (!change)
        return FALSE;
    g_autofree char *system = ocs_system_folder(64);
    if (step->kind == OCS_STEP_EXPAND_PATH)
        change->after->mode = REG_EXPAND_SZ;
    else if (!append_entry(change->after, expands_at_end(change->after) ? "%SystemRoot%\\system32" : system, error))
        return FALSE;
    return check_length(change, error);
}

gboolean ocs_os_expand_step(const OcsStep *step, const OcsUser *user, GPtrArray *changes, GError **error)
{
    const gboolean for_vendors = !user && (step->bits == 32 || step->bits == 64);
    if (step->kind == OCS_STEP_MOVE_LOADER)
        return ocs_expand_moving_loader(step, user, changes, error);
    if (step->kind == OCS_STEP_APPEND_PATH)
        return append_folder(step, changes, error);
    if (step->kind == OCS_STEP_RESTORE_SYSTEM_PATH || step->kind == OCS_STEP_EXPAND_PATH)
        return repair_path(step, changes, error);
    if (for_vendors && step->kind == OCS_STEP_REGISTER)
        return register_library(step, changes, error);
    if (for_vendors && step->kind == OCS_STEP_DISABLE)
        return retire(changes, step->target, step->bits, FALSE, error);
    if (for_vendors && step->kind == OCS_STEP_ENABLE)
        return switch_on(changes, step->target, step->bits, error);
    return ocs_fail(error, OCS_ERROR_REFUSED, _("This kind of step does not apply here."));
}

/* An elevated undo must not be led into a folder that the journal's author could not write. */
static gboolean is_own_loader(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real = ocs_os_is_local(path) ? ocs_real_path(folder) : NULL;
    return g_regex_match_simple("^OpenCL(-[0-9a-f]{32})?\\.dll(\\.disabled(-\\d+)?)?$", ocs_base_name(path),
                                G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0) &&
           ocs_os_is_local(path) &&
           (!real || (!ocs_os_is_system_folder(real) && !ocs_os_is_admin_only(real, OCS_GUARD_FOLDER)));
}

gboolean ocs_os_is_personal(const OcsChange *change)
{
    if (change->kind == OCS_CHANGE_FILE)
        return is_own_loader(change->target);
    return change->kind == OCS_CHANGE_REGISTRY_VALUE && g_str_equal(change->target, OCS_USER_ENVIRONMENT);
}
