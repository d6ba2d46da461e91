/* What the kinds of trial share. */
#pragma once

#include "collect/batch.h"

typedef struct {
    OcsBatch *batch;
    OcsFacts *facts;
    GPtrArray *folders; /* OcsScratch, to be removed once nothing is repeated any more */
} OcsTrials;

/* `value` may be NULL. */
OcsQuestion *ocs_trial_add(const OcsTrials *trials, OcsTrialKind kind, const char *subject, const char *value);
OcsQuestion *ocs_trial_through_loader(const OcsTrials *trials, OcsTrialKind kind, const char *subject,
                                      const char *value);
void ocs_question_set(OcsQuestion *question, const char *name, const char *value);
/* A new folder of the user's in `parent`, or with NULL among the temporary files. NULL where it cannot be made. */
const char *ocs_trial_folder(const OcsTrials *trials, const char *parent);
gboolean ocs_trial_link(const OcsTrials *trials, const char *folder, const char *name, const char *target);
gboolean ocs_trial_cures(const OcsFacts *facts, const OcsTrial *trial);

/* These add questions. */
void ocs_try_next_login(const OcsTrials *trials);
void ocs_try_without_variables(const OcsTrials *trials);
void ocs_try_rusticl(const OcsTrials *trials);
void ocs_try_without_entries(const OcsTrials *trials);
/* These run theirs too. */
gboolean ocs_try_caches(const OcsTrials *trials, GError **error);
gboolean ocs_try_libraries(const OcsTrials *trials, GError **error);
gboolean ocs_try_again(const OcsTrials *trials, GError **error);
