/* How opencl-setup-login is started, and what it answers.
 *
 *   opencl-setup-login CHANNEL run SECONDS PROGRAM ARGUMENT...   runs it with the rehearsal library, and then ends all
 *                                                                that it has left behind
 *   opencl-setup-login CHANNEL print                             answers with its own environment
 *   opencl-setup-login CHANNEL pam USER LINES                    the same, after those lines of PAM's configuration
 *
 * An answer is a row of records. Each is a letter and a text, and ends in a zero byte. */
#pragma once

/* The descriptors that a login inherits. Another user may not be able to reach our files by name. */
#define OCS_LOGIN_CHANNEL 200
#define OCS_LOGIN_PROGRAM "/proc/self/fd/201"
#define OCS_LOGIN_LIBRARY "/proc/self/fd/202"

#define OCS_LOGIN_READ 'r'     /* a file that was read, with links resolved */
#define OCS_LOGIN_VARIABLE 'v' /* NAME=value */
#define OCS_LOGIN_COMPLETE 'c' /* there are no more variables */
#define OCS_LOGIN_LATE 'l'

/* Names a folder. A file in it, under another file's full path, is read in place of that one. */
#define OCS_LOGIN_DRAFTS "OPENCL_SETUP_DRAFTS"
/* Is set in such a login, so that one which runs OpenCL Setup is not asked in turn. */
#define OCS_LOGIN_MARK "OPENCL_SETUP_ASKS_LOGIN"
