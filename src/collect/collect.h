/* Looks at the machine and changes nothing. */
#pragma once

#include "base/progress.h"
#include "os/machine.h"

typedef struct {
    const OcsCatalog *catalog;
    const OcsUser *user;
    const OcsProgress *progress;
    OcsDepth depth;
    const GPtrArray *hanging; /* the runtimes that have had all their time already, or NULL */
    gboolean asks_login;      /* even where no file names a variable, as after an edit that took the last one out */
} OcsCollector;

/* Fails only when cancelled or when the probe cannot be started: a broken machine is a result. */
OcsFacts *ocs_collect(const OcsCollector *collector, GError **error);
/* Tests one device, by its number, and leaves the others alone. */
OcsFacts *ocs_collect_device(const OcsCollector *collector, gint64 device, GError **error);
/* Only what the loader gives: here, or with `asks_login` after a new login. Not run where that cannot be told. */
OcsProbe *ocs_collect_devices(const OcsCollector *collector);
