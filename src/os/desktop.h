/* How the user reaches this program, and a web page from it. */
#pragma once

#include <glib.h>

/* What must be typed in this terminal to start the command. NULL where "opencl-setup" does. */
const char *ocs_os_own_command(void);
/* FALSE where the toolkit is to do that. */
gboolean ocs_os_open_page(const char *address);
/* The same for a folder. */
gboolean ocs_os_open_folder(const char *path);
/* Where a screen reader is running that the toolkit cannot serve, offers to run that command as text. `app` may be
 * NULL. TRUE where the user has taken the offer. */
gboolean ocs_os_offer_text_check(const char *command, const char *app);
