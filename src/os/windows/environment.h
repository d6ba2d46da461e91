#pragma once

/* The environment of a program started after a new login. NULL where it is the same as this one's. */
char **ocs_os_login_environment(void);
