#pragma once

#include "model/catalog.h"

/* Whether a file is the catalog's: by its hash, and an installer also by its signer. A `substitute`, which the user
 * brought, may be an installer of another version from the same signer. What has neither never passes. */
gboolean ocs_verify_download(const OcsDownload *download, const OcsFile *file, const char *path, gboolean substitute,
                             GError **error);
gboolean ocs_verify_signer(const OcsDownload *download, const OcsFile *file, const char *path, GError **error);
