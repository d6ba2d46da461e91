/* A file, folder or registry value as a journal keeps it. */
#pragma once

#include "base/record.h"

/* Marks a file or folder that is still being written. */
#define OCS_DRAFT_SUFFIX ".opencl-setup-new"
/* The largest file that a journal keeps a copy of. */
#define OCS_STATE_LIMIT ((gsize)4 << 20)

typedef struct {
    OcsRecord record;
    gboolean exists;
    GBytes *contents; /* a file's bytes, a link's target or a value's data */
    gboolean link;
    gint64 mode; /* a file's mode, or a value's type */
    gint64 owner;
    gint64 group;
} OcsState;
OCS_DECLARE_RECORD(OcsState, ocs_state)

void ocs_state_set_contents(OcsState *state, const void *data, gsize size);
void ocs_state_set_bytes(OcsState *state, GBytes *bytes);
/* The contents, up to any zero byte. */
char *ocs_state_text(const OcsState *state);
gboolean ocs_state_equal(const OcsState *first, const OcsState *second);
void ocs_state_copy(OcsState *state, const OcsState *from);
void ocs_state_set_owner_as_contents(OcsState *state, gint64 owner);
