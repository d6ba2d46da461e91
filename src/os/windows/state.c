/* Reading and writing the things that a journal can restore exactly. */
#include "base/error.h"
#include "base/files.h"
#include "os/change.h"
#include "os/paths.h"
#include "os/windows/registry.h"

#include <glib/gi18n.h>
#include <sddl.h>

/* ProgramData lets every user add files, so our folder inherits nothing from it. */
#define ADMINISTRATORS_WRITE_USERS_READ L"O:BAD:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;0x1200a9;;;BU)"
#define ADMINISTRATORS_ONLY L"O:BAD:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)"
#define RENAME_ATTEMPTS 100

struct OcsLock {
    HANDLE file;
};

static gboolean is_in_registry(const OcsChange *change)
{
    return change->kind == OCS_CHANGE_REGISTRY_KEY || change->kind == OCS_CHANGE_REGISTRY_VALUE;
}

void ocs_os_add_new_folder(GPtrArray *changes, const char *folder)
{
    OcsChange *change = ocs_change_of(OCS_CHANGE_FOLDER, folder, "");
    g_ptr_array_add(changes, change);
    change->after->exists = TRUE;
}

gboolean ocs_os_read_state(const OcsChange *change, OcsState *state, GError **error)
{
    if (is_in_registry(change))
        return ocs_registry_read(change, state, error);
    state->exists = g_file_test(change->target, G_FILE_TEST_EXISTS);
    if (!state->exists || change->kind == OCS_CHANGE_FOLDER)
        return TRUE;
    g_autoptr(GBytes) contents = ocs_file_read(change->target, OCS_STATE_LIMIT, error);
    if (contents)
        ocs_state_set_contents(state, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
    return contents != NULL;
}

static DWORD write_draft(const wchar_t *path, GBytes *contents)
{
    g_auto(OcsHandle) file = CreateFileW(path, GENERIC_WRITE, 0, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    DWORD written = 0;
    const gboolean done =
        file != INVALID_HANDLE_VALUE &&
        WriteFile(file, g_bytes_get_data(contents, NULL), (DWORD)g_bytes_get_size(contents), &written, NULL) &&
        FlushFileBuffers(file);
    return done ? ERROR_SUCCESS : GetLastError();
}

/* Without a draft it deletes. A virus scanner, or a program that has just ended, holds a file for a moment. */
static DWORD replace(const wchar_t *draft, const wchar_t *path)
{
    DWORD code = ERROR_SHARING_VIOLATION;
    for (int attempt = 0; attempt < RENAME_ATTEMPTS && (code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED);
         attempt++) {
        Sleep(attempt ? 100 : 0);
        const BOOL done =
            draft ? MoveFileExW(draft, path, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) : DeleteFileW(path);
        code = done ? ERROR_SUCCESS : GetLastError();
    }
    return code;
}

static DWORD write_file(const char *target, const OcsState *state)
{
    g_autofree char *draft_name = g_strconcat(target, OCS_DRAFT_SUFFIX, NULL);
    g_autofree wchar_t *draft = ocs_wide(draft_name);
    g_autofree wchar_t *path = ocs_wide(target);
    DeleteFileW(draft);
    if (!state->exists)
        return DeleteFileW(path) || !g_file_test(target, G_FILE_TEST_EXISTS) ? ERROR_SUCCESS : replace(NULL, path);
    DWORD code = write_draft(draft, state->contents);
    if (code == ERROR_SUCCESS)
        code = replace(draft, path);
    DeleteFileW(draft);
    return code;
}

gboolean ocs_os_write_state(const OcsChange *change, const OcsState *state, GError **error)
{
    if (is_in_registry(change))
        return ocs_registry_write(change, state, error);
    g_autofree wchar_t *path = ocs_wide(change->target);
    DWORD code = ERROR_SUCCESS;
    if (change->kind != OCS_CHANGE_FOLDER)
        code = write_file(change->target, state);
    else if (!(state->exists ? CreateDirectoryW(path, NULL) : RemoveDirectoryW(path)))
        code = GetLastError();
    return ocs_check_written(change, code, error);
}

gboolean ocs_os_rename(const char *from, const char *to, GError **error)
{
    g_autofree wchar_t *source = ocs_wide(from);
    g_autofree wchar_t *target = ocs_wide(to);
    const DWORD code = replace(source, target);
    return code == ERROR_SUCCESS || ocs_win32_fail(error, to, code);
}

static gboolean create_folder(const char *folder, const wchar_t *rights, GError **error)
{
    g_autofree wchar_t *path = ocs_wide(folder);
    SECURITY_ATTRIBUTES access = {.nLength = sizeof access};
    if (rights && !ConvertStringSecurityDescriptorToSecurityDescriptorW(rights, SDDL_REVISION_1,
                                                                        &access.lpSecurityDescriptor, NULL))
        return ocs_win32_fail(error, folder, GetLastError());
    const DWORD code = CreateDirectoryW(path, &access) ? ERROR_SUCCESS : GetLastError();
    /* One that an administrator made by hand has inherited ProgramData's leave to add files. */
    if (code == ERROR_ALREADY_EXISTS && rights && ocs_os_is_admin_only(folder, OCS_GUARD_FILE) &&
        !ocs_os_is_admin_only(folder, OCS_GUARD_FOLDER))
        SetFileSecurityW(path, DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
                         access.lpSecurityDescriptor);
    LocalFree(access.lpSecurityDescriptor);
    return code == ERROR_SUCCESS || code == ERROR_ALREADY_EXISTS || ocs_win32_fail(error, folder, code);
}

gboolean ocs_os_make_state_folder(const char *folder, OcsScope scope, GError **error)
{
    if (scope == OCS_SCOPE_USER)
        return create_folder(folder, NULL, error);
    return create_folder(folder, ADMINISTRATORS_WRITE_USERS_READ, error) &&
           ocs_os_check_admin_only(folder, OCS_GUARD_FOLDER, error);
}

gboolean ocs_os_make_private_folder(const char *folder, GError **error)
{
    return create_folder(folder, ADMINISTRATORS_ONLY, error) &&
           ocs_os_check_admin_only(folder, OCS_GUARD_FOLDER, error);
}

OcsLock *ocs_os_lock(const char *path, GError **error)
{
    g_autofree wchar_t *wide = ocs_wide(path);
    const HANDLE file =
        CreateFileW(wide, GENERIC_WRITE | DELETE, 0, NULL, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
    const DWORD code = GetLastError();
    if (file == INVALID_HANDLE_VALUE) {
        if (code == ERROR_SHARING_VIOLATION)
            ocs_fail(error, OCS_ERROR_BUSY,
                     _("Another OpenCL Setup is changing this computer. Wait for it to finish."));
        else
            ocs_win32_fail(error, path, code);
        return NULL;
    }
    OcsLock *lock = g_new0(OcsLock, 1);
    lock->file = file;
    return lock;
}

void ocs_os_unlock(OcsLock *lock)
{
    CloseHandle(lock->file);
    g_free(lock);
}
