/* Reads Windows programs and libraries without loading them. Every offset in such a file is treated as hostile. */
#pragma once

#include "model/image.h"

typedef OcsImage OcsPe;
typedef OcsImport OcsPeImport;
#define ocs_pe_exports ocs_image_exports
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsPe, ocs_image_free)

/* NULL where it is no PE file. */
OcsImage *ocs_pe_parse(GBytes *bytes, const char *path);
OcsImage *ocs_pe_read(const char *path);
