#include "os/processes.h"

#include "os/linux/processes.h"

#include "base/text.h"
#include "os/linux/command.h"
#include <string.h>
#include <sys/stat.h>

/* The kernel keeps no more of a name. */
#define NAME_LENGTH 15

GPtrArray *ocs_list_processes(guint uid)
{
    GPtrArray *folders = ocs_glob("/proc/[0-9]*");
    for (guint i = folders->len; i-- > 0;) {
        struct stat status;
        g_autofree char *line = stat(folders->pdata[i], &status) == 0 && status.st_uid == uid
                                    ? ocs_read_line(folders->pdata[i], "stat")
                                    : NULL;
        if (!line || strstr(line, ") Z "))
            g_ptr_array_remove_index(folders, i);
    }
    return folders;
}

gboolean ocs_os_is_running(const GPtrArray *names, guint uid)
{
    g_autoptr(GPtrArray) processes = names->len ? ocs_list_processes(uid) : ocs_strings_new();
    OCS_EACH (const char, process, processes) {
        g_autofree char *running = ocs_read_line(process, "comm");
        OCS_EACH (const char, name, names) {
            if (strncmp(name, running, NAME_LENGTH) == 0)
                return TRUE;
        }
    }
    return FALSE;
}
