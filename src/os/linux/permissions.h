#pragma once

#include "os/images.h"

/* Whether someone in none of its groups could reach and read it. */
gboolean ocs_is_readable_by_all(const char *path);
