#pragma once

#include "model/facts.h"
#include "os/images.h"

/* The runtime at that path, added to the facts unless it is there. `name` is how a registration would say it. */
OcsRuntime *ocs_add_runtime(OcsFacts *facts, const OcsLinker *linker, const char *path, const char *name);
