/* Switching off the assignment of a variable in a login file. */
#pragma once

#include <glib.h>

/* What follows this in a line is the old text. */
#define OCS_SWITCHED_OFF_MARK "# Switched off by OpenCL Setup:"

/* The line without that assignment, and with all else that it did. `previous` is the line before it. NULL where it has
 * none, or no such edit is safe. */
char *ocs_assignment_switch_off(const char *file, const char *previous, const char *line, const char *name);
/* The same for one entry of a list, which the line may spell with ~ or $HOME for `home`. */
char *ocs_assignment_drop_entry(const char *file, const char *previous, const char *line, const char *name,
                                const char *entry, const char *home);
/* The file's lines, without what only looks like an assignment: see ocs_shell_mask(). */
char **ocs_assignment_mask_lines(const char *file, const char *text);
