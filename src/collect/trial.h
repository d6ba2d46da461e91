/* What the kinds of trial share. */
#pragma once

#include "collect/batch.h"
#include "collect/logins.h"

typedef struct {
    OcsBatch *batch;
    OcsFacts *facts;
    GPtrArray *folders; /* OcsScratch, to be removed once nothing is repeated any more */
    OcsLogins *logins;
    GPtrArray *probes; /* the answers that no fact holds, which the batch still points to */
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

/* It is registered and loads, and then crashes, fails a kernel, or leaves out a GPU that it could be for. */
gboolean ocs_runtime_falls_short(const OcsTrials *trials, const OcsRuntime *runtime);

/* Whether this is a job of a cluster's scheduler. */
gboolean ocs_is_in_job(void);
/* Whether changing it could run kernels on GPUs that belong to other people's jobs. */
gboolean ocs_is_schedulers(const OcsTrials *trials, const OcsVariable *variable);
char *ocs_entries_join_without(const GPtrArray *entries, const char *left_out);

/* These add questions. */
void ocs_try_without_variables(const OcsTrials *trials);
void ocs_try_rusticl(const OcsTrials *trials);
void ocs_try_workarounds(const OcsTrials *trials);
void ocs_try_without_entries(const OcsTrials *trials);
/* These run theirs too. */
gboolean ocs_try_next_login(const OcsTrials *trials, gboolean is_broken, GError **error);
/* Whether the login can be given each variable that a trial has found to cure. */
gboolean ocs_try_setting_cures(const OcsTrials *trials, GError **error);
gboolean ocs_try_caches(const OcsTrials *trials, GError **error);
gboolean ocs_try_libraries(const OcsTrials *trials, GError **error);
gboolean ocs_try_tracing(const OcsTrials *trials, GError **error);
gboolean ocs_try_again(const OcsTrials *trials, GError **error);
