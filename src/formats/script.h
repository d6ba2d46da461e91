/* Reads what a launcher would start, without running it. It knows the usual ways in which sh and cmd scripts find their
 * own folder, and takes every branch. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *commands;        /* the bare names that it hands over to */
    GPtrArray *paths;           /* every word that may be a file, made absolute */
    GPtrArray *library_folders; /* put on LD_LIBRARY_PATH, or on Windows' PATH */
    GPtrArray *java_folders;    /* java.library.path */
    char *sandboxed;            /* the id after "flatpak run" or "snap run", or NULL */
    gboolean names_vendors;     /* it sets OCL_ICD_VENDORS */
} OcsScript;

OcsScript *ocs_script_parse(const char *text, const char *path, gboolean for_cmd);
void ocs_script_free(OcsScript *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsScript, ocs_script_free)
