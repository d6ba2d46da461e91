/* A file is written under another name first. Most then take the old one's place; this is for those that cannot. */
#pragma once

#include <glib.h>

char *ocs_draft_name(const char *path);
/* Copies a complete draft into the file itself, which so keeps all its names and attributes. Removes the draft. */
gboolean ocs_draft_pour(const char *path, GError **error);
/* Completes or clears away what an interrupted write of that file has left. */
gboolean ocs_draft_settle(const char *path, GError **error);
