/* Reads one program's files. Nothing of it is run or loaded. */
#pragma once

#include "collect/collect.h"

/* Fails where the name leads to nothing that could be a program. Quick, unlike the reading. */
gboolean ocs_app_check_name(const OcsCollector *collector, const char *name, GError **error);
/* Fills the program, in facts that have all else. `name` is a path, a command or a sandboxed program's id. */
gboolean ocs_app_read(const OcsCollector *collector, OcsFacts *facts, const char *name, GError **error);
