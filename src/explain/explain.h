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

typedef struct {
    OcsRecord record;
    gboolean recognized;
    GPtrArray *messages;
    GPtrArray *causes;
    GPtrArray *development; /* the compilers' findings, for a compiler's message */
    OcsReport *report;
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

/* The words of a cause's "needs" that hold for a machine. */
GPtrArray *ocs_facts_traits(const OcsFacts *facts);
