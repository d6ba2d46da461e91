/* Probes that run side by side, each with its own deadlines. */
#pragma once

#include "collect/collect.h"
#include "os/child.h"
#include "os/scratch.h"

typedef struct {
    const OcsCollector *collector;
    GPtrArray *questions;
    int allowance; /* further seconds for loading, where runtimes have shown themselves slow */

    GPtrArray *answered;
    OcsScratch *scratch; /* for the further tests, or NULL */
    /* Called once, where a run is not over after a second. May be NULL. */
    void (*on_delay)(const OcsCollector *collector, const GPtrArray *questions, const void *data);
    const void *data;
} OcsBatch;

typedef struct {
    const OcsCollector *collector;
    OcsProbe *answer;
    gint64 bits;
    gboolean patient; /* the long deadline for loading */
    GPtrArray *arguments;
    char **environment;
    gboolean is_of_one_runtime;
    int allowance;
    int starting_for; /* seconds, so far, in a stage before the kernel */
    int start_took;   /* the longest such stage */
    gboolean started;
    gboolean finished; /* its answer is no longer being written */
    OcsChild *child;
    GError *error;
    const OcsUser *user;
    GPtrArray *launcher; /* owned; the words that take it into a unit or a sandbox, or NULL */
} OcsQuestion;

OcsBatch *ocs_batch_new(const OcsCollector *collector);
void ocs_batch_free(OcsBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsBatch, ocs_batch_free)

/* The answer is written to `answer`, which stays "not run" where there is no probe of that word size. */
OcsQuestion *ocs_batch_add(OcsBatch *batch, OcsProbe *answer, gint64 bits);
/* Asks again what gave an earlier answer. */
void ocs_batch_repeat(OcsBatch *batch, const OcsProbe *earlier, OcsProbe *answer);
void ocs_question_add_option(OcsQuestion *question, const char *option, const char *value);
/* Has the probe open a runtime the way that this machine's loader would. */
void ocs_question_add_runtime(OcsQuestion *question, const OcsFacts *facts, const OcsRuntime *runtime);

/* Gives the probe a head start, while the caller does other work. The batch must then be run. */
void ocs_question_start(OcsQuestion *question);
/* Runs the questions added since the last run. */
gboolean ocs_batch_run(OcsBatch *batch, GError **error);
