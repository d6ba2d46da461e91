/* Runs a command with the witness in it. */
#pragma once

#include "collect/collect.h"
#include "os/watched.h"

/* Cancelling stops the command with `may_stop`, and otherwise leaves it running. */
OcsWatch *ocs_watch_run(const OcsCollector *collector, const OcsCommand *command, gboolean may_stop, GError **error);
