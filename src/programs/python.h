/* Python's environments, interpreters and packages. What returns a path gives NULL where there is none. */
#pragma once

#include "os/machine.h"

/* The virtual or conda environment that holds a path. */
char *ocs_python_find_environment(const char *path);
/* The one in a folder such as .venv, beside a script or above it. */
char *ocs_python_find_beside(const char *script);
/* The interpreter that is started for an environment. */
char *ocs_python_of_environment(const char *environment);
/* The one that really runs, with links resolved: on Windows, a virtual environment's only starts another. */
char *ocs_python_find_host(const char *interpreter);
/* The active environment's, or the one that the command python means. */
char *ocs_python_find_default(void);
/* The interpreter that one of pip's launchers for Windows starts, and the script that it holds. */
char *ocs_python_read_launcher(GBytes *file, char **script);
/* Where it finds packages. */
GPtrArray *ocs_python_list_folders(const char *interpreter, const OcsUser *user);
char *ocs_python_find_module(const GPtrArray *folders, const char *module);
