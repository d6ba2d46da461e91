#include "os/install.h"
#include "base/text.h"
#include "os/windows/installer.h"
#include "os/windows/win32.h"

#define CURRENT_VERSION "SOFTWARE\\Microsoft\\Windows\\CurrentVersion"

static HANDLE lent_lock;

void ocs_lend_lock_to_installers(HANDLE lock)
{
    lent_lock = lock;
}

gboolean ocs_os_run_installer(const char *path, const GPtrArray *arguments, gint64 *exit_code, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree wchar_t *program = ocs_wide(path);
    g_autofree wchar_t *working_folder = ocs_wide(folder);
    g_autofree wchar_t *command = ocs_command_line(path, arguments);
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started;
    if (!CreateProcessW(program, command, NULL, NULL, FALSE, CREATE_NO_WINDOW | CREATE_SUSPENDED, NULL, working_folder,
                        &startup, &started))
        return ocs_win32_fail(error, ocs_base_name(path), GetLastError());
    /* Not by inheritance, or a tray program that the installer leaves running would keep the lock for ever. */
    HANDLE lent = NULL;
    if (lent_lock)
        DuplicateHandle(GetCurrentProcess(), lent_lock, started.hProcess, &lent, 0, FALSE, DUPLICATE_SAME_ACCESS);
    ResumeThread(started.hThread);
    DWORD status = 0;
    WaitForSingleObject(started.hProcess, INFINITE);
    GetExitCodeProcess(started.hProcess, &status);
    CloseHandle(started.hThread);
    CloseHandle(started.hProcess);
    *exit_code = status;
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
