#include "os/install.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/pe-file.h"
#include "os/change.h"
#include "os/windows/folders.h"
#include "os/windows/registry.h"

#include <glib/gi18n.h>

#define CURRENT_VERSION "SOFTWARE\\Microsoft\\Windows\\CurrentVersion"
#define SHARED_DLLS "HKLM\\" CURRENT_VERSION "\\SharedDLLs"

gboolean ocs_os_run_installer(const char *path, const GPtrArray *arguments, gint64 *exit_code, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree wchar_t *program = ocs_wide(path);
    g_autofree wchar_t *working_folder = ocs_wide(folder);
    g_autofree wchar_t *command = ocs_command_line(path, arguments);
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started;
    if (!CreateProcessW(program, command, NULL, NULL, FALSE, CREATE_NO_WINDOW, NULL, working_folder, &startup,
                        &started))
        return ocs_win32_fail(error, ocs_base_name(path), GetLastError());
    DWORD status = 0;
    WaitForSingleObject(started.hProcess, INFINITE);
    GetExitCodeProcess(started.hProcess, &status);
    CloseHandle(started.hThread);
    CloseHandle(started.hProcess);
    *exit_code = status;
    return TRUE;
}

/* Khronos's rules for installers: count the file in SharedDLLs, so that no uninstaller removes it while it is needed.
 */
gboolean ocs_os_expand_loader(const char *path, GPtrArray *changes, GError **error)
{
    g_autofree char *system = ocs_system_folder(64);
    g_autofree char *target = g_build_filename(system, ocs_os_loader_name(), NULL);
    g_autoptr(OcsImage) pe = ocs_pe_read(path);
    if (g_file_test(target, G_FILE_TEST_EXISTS))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s exists already."), target);
    if (!pe || pe->bits != 64 || !ocs_image_exports(pe, "clGetPlatformIDs"))
        return ocs_fail(error, OCS_ERROR_REFUSED, _("%s is not a 64-bit OpenCL loader."), ocs_base_name(path));

    g_autoptr(OcsChange) source = ocs_change_of(OCS_CHANGE_FILE, path, "");
    OcsChange *key = ocs_change_of(OCS_CHANGE_REGISTRY_KEY, SHARED_DLLS, "");
    OcsChange *file = ocs_change_of(OCS_CHANGE_FILE, target, "");
    OcsChange *count = ocs_change_of(OCS_CHANGE_REGISTRY_VALUE, SHARED_DLLS, target);
    g_ptr_array_add(changes, key);
    g_ptr_array_add(changes, file);
    g_ptr_array_add(changes, count);
    key->after->exists = TRUE;
    file->tied_to_next = TRUE;
    if (!ocs_os_read_state(source, file->after, error) || !ocs_os_read_state(count, count->after, error))
        return FALSE;
    ocs_state_set_number(count->after, (DWORD)MAX(ocs_state_to_number(count->after), 0) + 1);
    return TRUE;
}

void ocs_os_reopen_at_login(gboolean reopen)
{
    static const wchar_t key[] = L"" CURRENT_VERSION "\\RunOnce";
    wchar_t program[4096] = L"";
    GetModuleFileNameW(NULL, program, G_N_ELEMENTS(program));
    g_autofree char *path = ocs_narrow(program);
    g_autoptr(GPtrArray) no_arguments = ocs_strings_new();
    g_autofree wchar_t *command = ocs_command_line(path, no_arguments);
    if (reopen)
        RegSetKeyValueW(HKEY_CURRENT_USER, key, L"OpenCL Setup", REG_SZ, command,
                        (DWORD)((wcslen(command) + 1) * sizeof *command));
    else
        RegDeleteKeyValueW(HKEY_CURRENT_USER, key, L"OpenCL Setup");
}

const char *ocs_os_find_authorities(void)
{
    return NULL;
}
