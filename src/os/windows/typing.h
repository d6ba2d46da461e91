/* The command line, as Windows' users mean it. */
#pragma once

#include <glib.h>

char **ocs_read_arguments(const char *line);
