#pragma once

#include <glib.h>

/* The vendors folder, and the one above it. */
extern const char *const ocs_vendors_folders[2];

gboolean ocs_check_vendors_folder(GError **error);
/* Refuses a library that is not there for everyone, or that a user could replace, be it through an import. */
gboolean ocs_check_library(const char *name, GError **error);
