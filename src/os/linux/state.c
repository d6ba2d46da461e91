/* Reading and writing the things that a journal can restore exactly. */
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "os/change.h"
#include "os/linux/command.h"
#include "os/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <grp.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct OcsLock {
    int file;
};

static gboolean fail_on(const char *path, GError **error)
{
    const gboolean in_the_way = errno == ENOENT || errno == ENOTDIR || errno == ENOTEMPTY || errno == EBUSY;
    return ocs_fail(error, in_the_way ? OCS_ERROR_REFUSED : OCS_ERROR_FAILED, _("Cannot change %s: %s"), path,
                    g_strerror(errno));
}

static gboolean read_path(const OcsChange *change, OcsState *state, GError **error)
{
    struct stat status;
    const gboolean folder = change->kind == OCS_CHANGE_FOLDER;
    if ((folder ? stat(change->target, &status) : lstat(change->target, &status)) != 0)
        return errno == ENOENT || fail_on(change->target, error);
    state->exists = TRUE;
    state->link = S_ISLNK(status.st_mode);
    state->mode = status.st_mode & ALLPERMS;
    state->owner = status.st_uid;
    state->group = status.st_gid;
    if (folder)
        return TRUE;

    g_autofree char *target = state->link ? g_file_read_link(change->target, NULL) : NULL;
    g_autoptr(GBytes) contents =
        target ? g_bytes_new(target, strlen(target)) : ocs_file_read(change->target, OCS_STATE_LIMIT, error);
    if (contents)
        ocs_state_set_contents(state, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
    return contents != NULL;
}

gboolean ocs_os_read_state(const OcsChange *change, OcsState *state, GError **error)
{
    if (change->kind != OCS_CHANGE_MEMBERSHIP)
        return read_path(change, state, error);
    const struct group *group = getgrnam(change->target);
    state->exists = group && g_strv_contains((const char *const *)group->gr_mem, change->name);
    return TRUE;
}

static void sync_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const int file = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file >= 0) {
        fsync(file);
        close(file);
    }
}

static gboolean write_draft(const char *path, const OcsState *state)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(state->contents, &size);
    if (state->link) {
        g_autofree char *target = g_strndup(data, size);
        return symlink(target, path) == 0;
    }
    FILE *file = fopen(path, "wxe");
    if (!file)
        return FALSE;
    /* Someone who may not give a file away keeps it: it is then their own, as before. */
    const gboolean written = (fchown(fileno(file), (uid_t)state->owner, (gid_t)state->group) == 0 || errno == EPERM) &&
                             fchmod(fileno(file), (mode_t)state->mode) == 0 &&
                             (size == 0 || fwrite(data, size, 1, file) == 1) && fflush(file) == 0 &&
                             fsync(fileno(file)) == 0;
    const int cause = errno;
    fclose(file);
    errno = cause;
    return written;
}

static gboolean write_file(const char *path, const OcsState *state, GError **error)
{
    /* A fixed name, so that the next write or an undo clears away what a crash left. */
    g_autofree char *draft = g_strconcat(path, OCS_DRAFT_SUFFIX, NULL);
    unlink(draft);
    if (!state->exists)
        return unlink(path) == 0 || errno == ENOENT || fail_on(path, error);
    if (write_draft(draft, state) && rename(draft, path) == 0)
        return TRUE;
    fail_on(path, error);
    unlink(draft);
    return FALSE;
}

static gboolean write_folder(const char *path, const OcsState *state, GError **error)
{
    if (!state->exists)
        return rmdir(path) == 0 || errno == ENOENT || fail_on(path, error);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return chmod(path, (mode_t)state->mode) == 0 || fail_on(path, error);
    /* Until chmod() its mode is up to the umask and the parent, and undo would not know it for ours. */
    g_autofree char *draft = g_strconcat(path, OCS_DRAFT_SUFFIX, NULL);
    rmdir(draft);
    return (mkdir(draft, 0700) == 0 && chmod(draft, (mode_t)state->mode) == 0 && rename(draft, path) == 0) ||
           fail_on(path, error);
}

static gboolean write_membership(const OcsChange *change, const OcsState *state, GError **error)
{
    g_autoptr(GPtrArray) operands = ocs_strings_new();
    g_ptr_array_add(operands, g_strdup(change->name));
    g_ptr_array_add(operands, g_strdup(change->target));
    g_autofree char *output = NULL;
    return ocs_run_tool(state->exists ? "gpasswd --add" : "gpasswd --delete", operands, NULL, &output) == 0 ||
           ocs_tool_failed("gpasswd", output, error);
}

gboolean ocs_os_write_state(const OcsChange *change, const OcsState *state, GError **error)
{
    if (change->kind == OCS_CHANGE_MEMBERSHIP)
        return write_membership(change, state, error);
    const gboolean written = change->kind == OCS_CHANGE_FOLDER ? write_folder(change->target, state, error)
                                                               : write_file(change->target, state, error);
    sync_folder_of(change->target);
    return written;
}

gboolean ocs_os_make_state_folder(const char *folder, OcsScope scope, GError **error)
{
    if (g_mkdir_with_parents(folder, 0755) != 0)
        return fail_on(folder, error);
    return scope == OCS_SCOPE_USER || ocs_os_check_admin_only(folder, OCS_GUARD_FOLDER, error);
}

gboolean ocs_os_make_private_folder(const char *folder, GError **error)
{
    return mkdir(folder, 0700) == 0 || fail_on(folder, error);
}

gboolean ocs_os_rename(const char *from, const char *to, GError **error)
{
    if (rename(from, to) != 0)
        return fail_on(to, error);
    sync_folder_of(to);
    return TRUE;
}

OcsLock *ocs_os_lock(const char *path, GError **error)
{
    /* Unreadable to others, who could otherwise hold it for ever. */
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file < 0) {
        fail_on(path, error);
        return NULL;
    }
    if (flock(file, LOCK_EX | LOCK_NB) != 0) {
        close(file);
        ocs_fail(error, OCS_ERROR_BUSY, _("Another OpenCL Setup is changing this computer. Wait for it to finish."));
        return NULL;
    }
    OcsLock *lock = g_new0(OcsLock, 1);
    lock->file = file;
    ocs_lend_lock_to_tools(file);
    return lock;
}

void ocs_os_unlock(OcsLock *lock)
{
    ocs_lend_lock_to_tools(-1);
    close(lock->file);
    g_free(lock);
}
