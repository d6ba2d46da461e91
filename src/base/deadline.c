#include "base/deadline.h"

#include <glib.h>

int ocs_deadline(int seconds)
{
    const char *setting = g_getenv("OPENCL_SETUP_DEADLINE");
    gint64 most = 0;
    return setting && g_ascii_string_to_signed(setting, 10, 1, seconds, &most, NULL) ? (int)most : seconds;
}
