/* Reads one program's files. Nothing of it is run or loaded. */
#pragma once

#include "collect/collect.h"

typedef struct OcsReading OcsReading;

/* Finds the files and folders that a path, a command or a sandboxed program's id leads to. Fails where that is nothing
 * that could be a program. Quick, unlike the reading. */
OcsReading *ocs_app_locate(const OcsCollector *collector, const char *name, GError **error);
/* Goes through its files on a thread, while the probe works. */
void ocs_app_start_reading(OcsReading *reading);
/* After that, fills the program, in facts that have all else. Once for each reading. */
gboolean ocs_app_read(OcsReading *reading, OcsFacts *facts, GError **error);
void ocs_reading_free(OcsReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsReading, ocs_reading_free)
