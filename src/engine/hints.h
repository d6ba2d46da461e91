/* Commands that a sentence tells the user to type. */
#pragma once

#include <glib.h>

/* The text as it is shown, with each such command in a form that works where it is read. */
char *ocs_spell_commands(const char *text);
