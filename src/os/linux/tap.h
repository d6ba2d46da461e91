/* Lets this process see what a command prints. A terminal is left to the command, a file is read back afterwards, and
 * anything else gets the output through a pipe of ours. */
#pragma once

#include <glib.h>

typedef struct OcsTap OcsTap;
/* With `is_windowed`, both streams go to this process alone. */
OcsTap *ocs_tap_new(gboolean is_windowed);
/* What the command's stream 1 or 2 is to be, or -1 for this process's own. */
int ocs_tap_inlet(const OcsTap *tap, int stream);
/* Once the command has started. */
void ocs_tap_close_inlets(OcsTap *tap);
/* Passes on and appends what comes within that time. FALSE, at once, where no pipe is open. */
gboolean ocs_tap_pass(OcsTap *tap, int milliseconds, GString *output);
/* Appends the rest, and frees the tap. What still writes to a pipe can go on doing so. */
void ocs_tap_finish(OcsTap *tap, GString *output);
