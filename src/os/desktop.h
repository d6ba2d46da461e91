/* How the user reaches this program, and a web page from it. */
#pragma once

#include <glib.h>

/* What must be typed in this terminal to start the command. NULL where "opencl-setup" does. */
const char *ocs_os_own_command(void);
/* FALSE where the toolkit is to do that. */
gboolean ocs_os_open_page(const char *address);
