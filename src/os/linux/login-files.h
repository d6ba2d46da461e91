#pragma once

#include "os/machine.h"

/* The files that a login reads, in its order. Without a user, only the system's. */
GPtrArray *ocs_list_login_files(const OcsUser *user);
/* Whether a repair of that scope may edit a file that a login reads. What packages own under /usr and /opt stays. */
gboolean ocs_may_edit_login_file(const char *path, const OcsUser *user);
