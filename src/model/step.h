/* One change that a fix proposes. The kinds are a closed set: a step never holds a command or a URL to act on. */
#pragma once

#include "model/login.h"

typedef enum {
    OCS_SCOPE_SYSTEM,
    OCS_SCOPE_USER,
} OcsScope;
extern const char *const ocs_scope_names[];
const char *ocs_search_path_title(OcsScope scope);

typedef enum {
    OCS_UNDO_EXACT,
    OCS_UNDO_BEST_EFFORT,
    OCS_UNDO_BY_HAND,
} OcsUndo;

typedef struct {
    OcsRecord record;
    char *kind; /* the name of a file in apply/actions, which says what the other members mean */

    OcsScope scope;
    char *summary;
    GPtrArray *details; /* shown before consent: a difference, a source, a licence */
    OcsUndo undo;
    gboolean driver; /* needs its own consent */
    char *target;
    char *value;
    gint64 bits; /* the registry view */
    char *product;
    GPtrArray *packages;
    GPtrArray *files;    /* where the downloads lie, once fetched */
    gboolean substitute; /* the user brought the file, so a signed installer may be of another version */
    gint64 download_bytes;
    char *page;       /* where to get the files by hand */
    char *reason;     /* why this product, for an installation */
    GPtrArray *edits; /* OcsLineEdit, for a step that edits a login file */
} OcsStep;
OCS_DECLARE_RECORD(OcsStep, ocs_step)

const char *ocs_undo_describe(OcsUndo undo);
