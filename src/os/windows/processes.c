#include "os/processes.h"

#include "os/windows/win32.h"

#include "base/text.h"
#include <tlhelp32.h>

gboolean ocs_os_is_running(const GPtrArray *names, guint uid G_GNUC_UNUSED)
{
    g_auto(OcsHandle) snapshot = names->len ? CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0) : NULL;
    PROCESSENTRY32W process = {.dwSize = sizeof process};
    for (BOOL more = snapshot && Process32FirstW(snapshot, &process); more; more = Process32NextW(snapshot, &process)) {
        g_autofree char *name = ocs_narrow(process.szExeFile);
        g_autofree char *bare = ocs_first_match(name, "(?i)^(.*)\\.exe$");
        if (ocs_patterns_match(names, *bare ? bare : name))
            return TRUE;
    }
    return FALSE;
}
