/* Turns a step into file and group changes. Everything in a step is treated as hostile. */
#include "base/error.h"
#include "base/text.h"
#include "formats/elf-file.h"
#include "model/app.h"
#include "os/app-steps.h"
#include "os/change.h"
#include "os/linux/command.h"
#include "os/linux/linker.h"
#include "os/paths.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>

#define OUR_MARK "# Added by OpenCL Setup"

static const char *const vendors_folders[] = {"/etc/OpenCL", OCS_VENDORS_FOLDER};

static OcsChange *add_change(GPtrArray *changes, OcsChangeKind kind, const char *target)
{
    OcsChange *change = ocs_change_of(kind, target, "");
    g_ptr_array_add(changes, change);
    return change;
}

/* A change whose state after is, so far, the present one. */
static OcsChange *add_edit(GPtrArray *changes, OcsChangeKind kind, const char *target, GError **error)
{
    OcsChange *change = add_change(changes, kind, target);
    return ocs_os_read_state(change, change->after, error) ? change : NULL;
}

void ocs_os_add_new_folder(GPtrArray *changes, const char *folder)
{
    if (g_file_test(folder, G_FILE_TEST_EXISTS))
        return;
    OcsState *after = add_change(changes, OCS_CHANGE_FOLDER, folder)->after;
    after->exists = TRUE;
    after->mode = 0755;
}

static void write_text(GPtrArray *changes, const char *path, const char *text, const OcsUser *user)
{
    OcsState *after = add_change(changes, OCS_CHANGE_FILE, path)->after;
    ocs_state_set_contents(after, text, strlen(text));
    after->mode = 0644;
    after->owner = user ? user->uid : 0;
    after->group = user ? user->gid : 0;
}

static gboolean check_vendors_folder(GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(vendors_folders); i++) {
        const char *folder = vendors_folders[i];
        struct stat status;
        if (lstat(folder, &status) == 0 && !ocs_os_check_admin_only(folder, OCS_GUARD_FOLDER, error))
            return FALSE;
    }
    return TRUE;
}

static char *icd_path(const char *name, GError **error)
{
    if (strchr(name, '/') || !g_str_has_suffix(name, ".icd")) {
        ocs_fail(error, OCS_ERROR_REFUSED, _("“%s” is not the name of an .icd file."), name);
        return NULL;
    }
    return check_vendors_folder(error) ? g_build_filename(OCS_VENDORS_FOLDER, name, NULL) : NULL;
}

/* The caller's LD_LIBRARY_PATH says nothing about what other users will load. */
static char *find_for_everyone(const char *name)
{
    g_autoptr(OcsLinker) linker = ocs_linker_new();
    g_ptr_array_set_size(linker->first_folders, 0);
    g_autoptr(GPtrArray) copies = ocs_linker_find_all(linker, name, NULL, NULL);
    return g_strdup(ocs_linker_choose(copies));
}

static gboolean check_library(const char *name, GError **error)
{
    g_autofree char *path = find_for_everyone(name);
    g_autoptr(OcsImage) elf = path ? ocs_elf_read(path) : NULL;
    if (!elf || strpbrk(name, "\r\n$"))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is not a library that this system can load."), name);
    return ocs_os_check_admin_only(path, OCS_GUARD_LIBRARY, error);
}

static gboolean register_library(const OcsStep *step, GPtrArray *changes, GError **error)
{
    g_autofree char *path = icd_path(step->target, error);
    if (!path || !check_library(step->value, error))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(vendors_folders); i++)
        ocs_os_add_new_folder(changes, vendors_folders[i]);
    g_autofree char *line = g_strconcat(step->value, "\n", NULL);
    write_text(changes, path, line, NULL);
    return TRUE;
}

static gboolean disable(const OcsStep *step, GPtrArray *changes, GError **error)
{
    g_autofree char *path = icd_path(step->target, error);
    return path && ocs_expand_moving_aside(path, changes, error);
}

/* The target is the file that is switched off, and the value its name once it is on. */
static gboolean enable(const OcsStep *step, GPtrArray *changes, GError **error)
{
    g_autofree char *path = icd_path(step->value, error);
    if (!path)
        return FALSE;
    g_autofree char *aside = g_build_filename(OCS_VENDORS_FOLDER, ocs_base_name(step->target), NULL);
    g_autofree char *library = ocs_read_line(aside, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s exists already."), path);
    /* It keeps its owner and mode, and whoever can write it chooses the library. */
    return check_library(library, error) && ocs_os_check_admin_only(aside, OCS_GUARD_FILE, error) &&
           ocs_expand_move(aside, path, changes, error);
}

static gboolean open_vendors(GPtrArray *changes, GError **error)
{
    if (!check_vendors_folder(error))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(vendors_folders); i++) {
        const OcsChange *change = add_edit(changes, OCS_CHANGE_FOLDER, vendors_folders[i], error);
        if (!change)
            return FALSE;
        change->after->mode |= 0555;
    }
    return TRUE;
}

static gboolean owns_gpu_node(gid_t group)
{
    static const char *const patterns[] = {"/dev/dri/renderD*", "/dev/kfd", "/dev/nvidia*"};
    for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autoptr(GPtrArray) nodes = ocs_glob(patterns[i]);
        OCS_EACH (const char, node, nodes) {
            struct stat status;
            if (stat(node, &status) == 0 && S_ISCHR(status.st_mode) && status.st_gid == group)
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean join_group(const OcsStep *step, GPtrArray *changes, GError **error)
{
    const struct group *group = getgrnam(step->target);
    if (!group || !ocs_is_device_group(step->target) || !owns_gpu_node(group->gr_gid))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("“%s” is not a group for GPU devices."), step->target);
    g_autofree struct passwd *account = g_unix_get_passwd_entry(step->value, NULL);
    const char *caller = g_getenv("PKEXEC_UID");
    if (!account || (caller && g_ascii_strtoull(caller, NULL, 10) != account->pw_uid))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("“%s” is not the user who asked."), step->value);
    OcsChange *change = add_change(changes, OCS_CHANGE_MEMBERSHIP, step->target);
    ocs_set(&change->name, step->value);
    change->after->exists = TRUE;
    return TRUE;
}

/* The one file that the user's login shell reads. */
static char *login_script(const OcsUser *user)
{
    static const char *const names[] = {".bash_profile", ".bash_login", ".profile"};
    g_autofree struct passwd *account = g_unix_get_passwd_entry(user->name, NULL);
    const gboolean zsh = account && g_str_has_suffix(account->pw_shell, "zsh");
    g_autofree char *path = zsh ? g_build_filename(user->home, ".zprofile", NULL) : NULL;
    for (gsize i = 0; !zsh && i < G_N_ELEMENTS(names) && !(path && g_file_test(path, G_FILE_TEST_EXISTS)); i++)
        ocs_take(&path, g_build_filename(user->home, names[i], NULL));
    /* People keep such files in a repository and link to them. */
    char *real = ocs_real_path(path);
    return real ? real : g_steal_pointer(&path);
}

/* Desktop sessions read environment.d; terminals over SSH read only the login script. */
static gboolean set_variable(const OcsStep *step, const OcsUser *user, GPtrArray *changes, GError **error)
{
    if (!g_str_equal(step->target, "RUSTICL_ENABLE") ||
        !g_regex_match_simple("^[a-z0-9_,:]+$", step->value, G_REGEX_DOLLAR_ENDONLY, 0))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s cannot be set to “%s”."), step->target, step->value);

    g_autofree char *settings = g_build_filename(user->home, ".config", NULL);
    g_autofree char *folder = g_build_filename(settings, "environment.d", NULL);
    g_autofree char *file = g_build_filename(folder, "90-opencl-setup.conf", NULL);
    g_autofree char *assignment = g_strdup_printf(OUR_MARK "\n%s=%s\n", step->target, step->value);
    ocs_os_add_new_folder(changes, settings);
    ocs_os_add_new_folder(changes, folder);
    write_text(changes, file, assignment, user);

    g_autofree char *script = login_script(user);
    g_autofree char *addition = g_strdup_printf("\n" OUR_MARK "\nexport %s=%s\n", step->target, step->value);
    if (!g_file_test(script, G_FILE_TEST_EXISTS)) {
        write_text(changes, script, addition + 1, user);
        return TRUE;
    }
    const OcsChange *edit = add_edit(changes, OCS_CHANGE_FILE, script, error);
    if (!edit)
        return FALSE;
    g_autoptr(GByteArray) text = g_bytes_unref_to_array(g_bytes_ref(edit->after->contents));
    g_byte_array_append(text, (const guint8 *)addition, (guint)strlen(addition));
    ocs_state_set_contents(edit->after, text->data, text->len);
    return TRUE;
}

/* Only a link that leads nowhere is replaced. */
static gboolean add_link(GPtrArray *changes, const char *folder, const char *name, const char *target, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s exists already."), path);
    OcsState *after = add_change(changes, OCS_CHANGE_FILE, path)->after;
    ocs_state_set_contents(after, target, strlen(target));
    after->link = TRUE;
    after->mode = 0777;
    return TRUE;
}

/* Beside the C library, where the linker looks without its cache. The target is absolute, unlike that of a package's
 * link, so undo can tell the two apart. */
static gboolean link_loader(GPtrArray *changes, GError **error)
{
    g_autofree char *loader = find_for_everyone(ocs_os_loader_name());
    g_autofree char *c_library = find_for_everyone("libc.so.6");
    g_autofree char *folder = g_path_get_dirname(c_library ? c_library : "/usr/lib/");
    return check_library(ocs_os_loader_name(), error) && ocs_os_check_admin_only(folder, OCS_GUARD_FOLDER, error) &&
           add_link(changes, folder, OCS_UNVERSIONED_LOADER, loader, error);
}

static gboolean link_vendors(const char *folder, GPtrArray *changes, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    if (*folder != '/' || !g_str_has_suffix(folder + 1, OCS_VENDORS_FOLDER))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("This kind of step does not apply here."));
    ocs_os_add_new_folder(changes, parent);
    ocs_os_add_new_folder(changes, folder);
    return add_link(changes, folder, OCS_CONDA_LINK, OCS_VENDORS_FOLDER, error);
}

gboolean ocs_os_expand_step(const OcsStep *step, const OcsUser *user, GPtrArray *changes, GError **error)
{
    if (user && step->kind == OCS_STEP_SET_VARIABLE)
        return set_variable(step, user, changes, error);
    if (user && step->kind == OCS_STEP_LINK_VENDORS)
        return link_vendors(step->target, changes, error);
    if (step->kind == OCS_STEP_MOVE_LOADER)
        return ocs_expand_moving_loader(step, user, changes, error);
    switch (user ? OCS_STEP_SET_VARIABLE : step->kind) {
    case OCS_STEP_REGISTER:
        return register_library(step, changes, error);
    case OCS_STEP_DISABLE:
        return disable(step, changes, error);
    case OCS_STEP_ENABLE:
        return enable(step, changes, error);
    case OCS_STEP_OPEN_VENDORS:
        return open_vendors(changes, error);
    case OCS_STEP_LINK_LOADER:
        return link_loader(changes, error);
    case OCS_STEP_JOIN_GROUP:
        return join_group(step, changes, error);
    default:
        return ocs_fail(error, OCS_ERROR_REFUSED, _("This kind of step does not apply here."));
    }
}

gboolean ocs_os_is_personal(const OcsChange *change)
{
    return change->kind == OCS_CHANGE_FILE || change->kind == OCS_CHANGE_FOLDER;
}
