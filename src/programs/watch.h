#pragma once

#include "collect/collect.h"

/* Runs the command as the user, until it has ended and so has whatever it started that uses OpenCL. */
OcsWatch *ocs_watch_run(const OcsCollector *collector, char *const *command, GError **error);
