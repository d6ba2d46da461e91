/* Folders for the work of a moment. They belong to the user, and are hidden. */
#pragma once

#include "os/machine.h"

typedef struct {
    char *path;
    const OcsUser *user;
    int lock; /* tells other checks that it is in use */
} OcsScratch;

/* In `parent`, or with NULL among the temporary files. */
OcsScratch *ocs_scratch_new(const OcsUser *user, const char *parent, GError **error);
/* Removes it, with all that is in it. */
void ocs_scratch_free(OcsScratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsScratch, ocs_scratch_free)
/* Removes those that a killed check of this user has left in `parent`. */
void ocs_scratch_sweep(const OcsUser *user, const char *parent);
