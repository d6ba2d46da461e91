/* Telling a shell script's commands from its data. */
#pragma once

#include <glib.h>

/* The same length and lines, with "x" for all that is in quotes, a substitution, a here-document or a comment. */
char *ocs_shell_mask(const char *text);
