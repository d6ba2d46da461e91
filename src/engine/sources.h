/* The files that a user brings in place of downloads. */
#pragma once

#include "engine/engine.h"

/* The product, among those of the steps, that such a file is most likely of. NULL without a file or a download. */
const char *ocs_engine_guess_product(const OcsEngine *engine, const GPtrArray *steps, const char *own_file);
/* Corrects the steps that will download nothing. */
void ocs_engine_name_sources(const OcsEngine *engine, const GPtrArray *findings);
