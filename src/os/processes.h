/* The programs that are running. */
#pragma once

#include "os/machine.h"

/* Whether that user runs a program of one of those names. On Windows they stand without ".exe", and any user counts. */
gboolean ocs_os_is_running(const GPtrArray *names, guint uid);
