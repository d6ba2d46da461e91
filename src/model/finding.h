#pragma once

#include "model/step.h"

typedef enum {
    OCS_PROBLEM,
    OCS_WARNING,
    OCS_NOTE,
} OcsSeverity;

/* The rows of a check, in order. The last is there only where a program was checked. */
typedef enum {
    OCS_SUBJECT_HARDWARE,
    OCS_SUBJECT_LOADER,
    OCS_SUBJECT_RUNTIMES,
    OCS_SUBJECT_ENVIRONMENT,
    OCS_SUBJECT_KERNEL,
    OCS_SUBJECT_PROGRAM,
} OcsSubject;
#define OCS_SUBJECT_COUNT 6

typedef enum {
    OCS_WAITS_NOTHING,
    OCS_WAITS_LOGIN,
    OCS_WAITS_RESTART,
} OcsWaits;

typedef struct {
    OcsRecord record;
    char *id;
    OcsSeverity severity;
    OcsSubject subject;
    char *title; /* the symptom */
    char *consequence;
    GPtrArray *evidence;
    char *remedy;
    GPtrArray *packages;
    char *link;
    char *gpu;
    GPtrArray *steps;
    gboolean on_request; /* the steps run only with --only */
    gboolean unchecked;  /* nothing is known to be broken, but nothing was proved */
    gboolean ignored;
    OcsWaits waits_for;
} OcsFinding;
OCS_DECLARE_RECORD(OcsFinding, ocs_finding)

const char *ocs_severity_describe(OcsSeverity severity);
const char *ocs_subject_describe(OcsSubject subject);
gboolean ocs_findings_contain(const GPtrArray *findings, const char *id);
