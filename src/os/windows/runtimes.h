#pragma once

#include "formats/pe-file.h"
#include "model/catalog.h"

/* The runtime at that path, added to the facts unless it is there. `bits` counts for a file that is no library. */
OcsRuntime *ocs_add_runtime(OcsFacts *facts, const char *path, gint64 bits);

/* Whether programs of that word size can load it. */
gboolean ocs_pe_suits(const OcsImage *pe, const OcsSystem *system, gint64 bits);
/* Khronos's loader reads names in the system's code page, and loses every character beyond it. */
gboolean ocs_fits_code_page(const char *text);
