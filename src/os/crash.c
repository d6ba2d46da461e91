#include "os/crash.h"

#include "base/log.h"

#include <glib/gi18n.h>

void ocs_log_until_crash(gboolean has_window)
{
    g_autofree char *name = g_strdup_printf("opencl-setup-crash-%08x.log", g_random_int());
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
    g_autofree char *message = g_strdup_printf(
        _("OpenCL Setup has crashed. Please send its developers the log %s. The log can contain your user name."),
        path);
    ocs_log_start();
    ocs_os_catch_crashes(g_intern_string(path), g_intern_string(message), has_window);
}
