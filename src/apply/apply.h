/* Carries out requests for one scope: in the helper for the system, and in the front end for the user. */
#pragma once

#include "apply/journal.h"
#include "apply/request.h"
#include "base/progress.h"

typedef struct {
    const OcsJournal *journal;
    const OcsCatalog *catalog;
    const OcsUser *user; /* NULL in the helper */
    const OcsProgress *progress;
} OcsApplier;

gboolean ocs_serve(const OcsApplier *applier, const OcsRequest *request, GError **error);

/* For the files of this folder. */

/* Notes the change in the journal, durably. Takes `change`. */
gboolean ocs_journal_change(const OcsApplier *applier, OcsRun *run, OcsChange *change, GError **error);
/* Journals and makes changes that have a state after, passing over those that are so already. */
gboolean ocs_apply_changes(const OcsApplier *applier, OcsRun *run, const GPtrArray *changes, GError **error);
/* Makes what is left of interrupted steps, and clears their drafts away. */
gboolean ocs_complete_changes(const OcsApplier *applier, const OcsRun *run, GError **error);
/* Refuses what a user's journal may not hold. */
gboolean ocs_check_scope(const OcsApplier *applier, const OcsChange *change, GError **error);
/* Whether the thing is in that state now. */
gboolean ocs_change_is_at(const OcsChange *change, const OcsState *state);
/* Its folder is gone or has come into a user's hands, and a link there could steer the helper. */
gboolean ocs_change_is_exposed(const OcsApplier *applier, const OcsChange *change);
gboolean ocs_discard_draft(const OcsChange *change, GError **error);
/* A step that only changes settings. */
gboolean ocs_apply_settings(const OcsApplier *applier, OcsRun *run, const OcsStep *step, GError **error);
/* `wanted` holds names or paths of packages that have been checked. */
gboolean ocs_apply_packages(const OcsApplier *applier, OcsRun *run, const GPtrArray *wanted, GError **error);
gboolean ocs_apply_download(const OcsApplier *applier, OcsRun *run, const OcsProduct *product, const OcsStep *step,
                            GError **error);
gboolean ocs_undo_changes(const OcsApplier *applier, OcsRun *run, GError **error);
/* Takes back what an interrupted attempt at the step with that key has left. */
gboolean ocs_undo_attempt(const OcsApplier *applier, OcsRun *run, const char *key, GError **error);
