/* Unpacking a vendor's archive. */
#pragma once

#include <glib.h>

/* The most that one download may be, or unpack to. */
#define OCS_DOWNLOAD_LIMIT ((gint64)8 << 30)

/* Unpacks into a new folder, durably. Refuses the whole archive if an entry would reach outside it or is a special
 * file, or if it is beyond the limits. */
gboolean ocs_archive_unpack(const char *archive, const char *folder, GError **error);

/* The shallowest file whose path ends in that name or names, in any letter case, or NULL. */
char *ocs_archive_find(const char *folder, const char *name);
