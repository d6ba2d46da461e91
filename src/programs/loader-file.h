#pragma once

#include "formats/image.h"
#include "model/facts.h"

/* Fills what a loader's file says of where it looks for runtimes. `told_where`: a launcher sets OCL_ICD_VENDORS. */
void ocs_own_loader_read(OcsOwnLoader *loader, const OcsImage *image, OcsOs os, gboolean told_where);
