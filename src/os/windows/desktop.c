#include "os/desktop.h"

#include "os/windows/folders.h"
#include "os/windows/win32.h"

#include "base/record.h"
#include <shellapi.h>
#include <tlhelp32.h>

static gboolean find_process(DWORD id, PROCESSENTRY32W *process)
{
    g_auto(OcsHandle) snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    BOOL more = Process32FirstW(snapshot, process);
    while (more && process->th32ProcessID != id)
        more = Process32NextW(snapshot, process);
    return more;
}

static gboolean is_in_powershell(void)
{
    PROCESSENTRY32W process = {.dwSize = sizeof process};
    return find_process(GetCurrentProcessId(), &process) && find_process(process.th32ParentProcessID, &process) &&
           (_wcsicmp(process.szExeFile, L"powershell.exe") == 0 || _wcsicmp(process.szExeFile, L"pwsh.exe") == 0);
}

static void *word_command(void *unused G_GNUC_UNUSED)
{
    g_autofree char *path = ocs_raw_variable("PATH");
    g_autoptr(GPtrArray) folders = ocs_split_path(path ? path : "");
    OCS_EACH (const char, folder, folders) {
        g_autofree char *found = g_build_filename(folder, "opencl-setup.exe", NULL);
        if (g_file_test(found, G_FILE_TEST_EXISTS))
            return NULL;
    }
    g_autofree char *own = ocs_own_folder();
    /* To PowerShell, a quoted path alone is only a string. */
    return g_strdup_printf("%s\"%s\\opencl-setup.exe\"", is_in_powershell() ? "& " : "", own);
}

const char *ocs_os_own_command(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, word_command, NULL);
}

/* GLib would need a helper program for this. Anything but a web page could start a program, and so stays shut. */
gboolean ocs_os_open_page(const char *address)
{
    g_autofree wchar_t *wide = ocs_wide(address);
    if (g_str_has_prefix(address, "https://") && g_uri_is_valid(address, G_URI_FLAGS_NONE, NULL) &&
        !strpbrk(address, "\" "))
        ShellExecuteW(NULL, L"open", wide, NULL, NULL, SW_SHOWNORMAL);
    return TRUE;
}
