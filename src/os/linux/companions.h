#pragma once

/* One of our own files: beside this program in a build folder, and in libexec once installed. */
char *ocs_companion_path(const char *name);
