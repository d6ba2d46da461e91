/* What a message means on one machine. Pure. */
#pragma once

#include "explain/recognize.h"
#include "model/report.h"

/* In the order of ranking. */
typedef enum {
    OCS_CAUSE_CONFIRMED, /* by the check */
    OCS_CAUSE_LIKELY,    /* by the message's words */
    OCS_CAUSE_POSSIBLE,  /* the check cannot see it */
    OCS_CAUSE_RULED_OUT,
} OcsCauseStatus;

typedef struct {
    OcsRecord record;
    char *id;
    OcsCauseStatus status;
    char *title;
    char *advice;
    GPtrArray *findings; /* the ids of those that confirm it */
} OcsSuspect;
OCS_DECLARE_RECORD(OcsSuspect, ocs_suspect)

typedef struct {
    OcsRecord record;
    char *text;
    char *meaning;
} OcsMeaning;
OCS_DECLARE_RECORD(OcsMeaning, ocs_meaning)

typedef enum {
    OCS_NEXT_WATCH,
    OCS_NEXT_FIX,
    OCS_NEXT_SELF_TEST,
    OCS_NEXT_SDK,
} OcsNextKind;

typedef struct {
    OcsRecord record;
    OcsNextKind kind;
    char *program; /* its path, where it was found */
    char *reason;
    char *for_makers; /* what to send them, where the fault is probably theirs */
} OcsNextStep;
OCS_DECLARE_RECORD(OcsNextStep, ocs_next_step)

typedef struct {
    OcsRecord record;
    gboolean recognized;
    GPtrArray *messages;
    GPtrArray *causes;
    GPtrArray *development; /* the compilers' findings, for a compiler's message */
    OcsReport *report;
    OcsCertainty certainty;
    GPtrArray *clues;
    char *other_api; /* what the text is about, if not OpenCL */
    char *elsewhere; /* why this machine's check may not apply, or empty */
    OcsNextStep *next;
} OcsExplanation;
OCS_DECLARE_RECORD(OcsExplanation, ocs_explanation)

gboolean ocs_recognition_is_of_compiler(const OcsRecognition *recognition);
OcsExplanation *ocs_explain(const OcsRecognition *recognition, const OcsReport *report, const GPtrArray *development);
/* The findings that confirm a cause. */
GPtrArray *ocs_explanation_find(const OcsExplanation *explanation, const OcsSuspect *cause);
/* The problems that confirm none. */
GPtrArray *ocs_explanation_other_problems(const OcsExplanation *explanation);
/* Whether checking the program could settle a cause. */
gboolean ocs_explanation_wants_program(const OcsExplanation *explanation);
const char *ocs_cause_status_describe(OcsCauseStatus status);

const char *ocs_certainty_describe(OcsCertainty certainty);
/* "Program: darktable. Call: clFinish." */
char *ocs_clues_describe(const GPtrArray *clues);

/* Where a log was written, as far as it and the facts show. */
typedef struct {
    GPtrArray *traits; /* the words of a cause's "needs" that hold there */
    gboolean is_other_machine;
    char *note; /* why the check may not apply, or empty */
} OcsOrigin;

OcsOrigin *ocs_origin_new(const OcsRecognition *recognition, const OcsFacts *facts);
void ocs_origin_free(OcsOrigin *origin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsOrigin, ocs_origin_free)
void ocs_choose_next_step(const OcsExplanation *explanation, const OcsRecognition *recognition,
                          const OcsOrigin *origin);
