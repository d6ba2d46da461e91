/* Finds what a log says: known messages, error codes, and beneath them whatever its lines show. Pure. */
#pragma once

#include "model/knowledge.h"
#include "model/known-program.h"

#define OCS_LOG_LIMIT ((gsize)64 << 20)

typedef enum {
    OCS_CERTAINTY_NONE,
    OCS_CERTAINTY_LOW,    /* it is about OpenCL, or may be */
    OCS_CERTAINTY_MEDIUM, /* its words were understood */
    OCS_CERTAINTY_HIGH,   /* a known message or code */
} OcsCertainty;

typedef struct {
    const OcsMessage *message;
    char *quote;
    gsize position; /* in the squeezed text */
    OcsCertainty certainty;
    char *line;   /* of the source, in a build log; otherwise NULL */
    char *detail; /* the compiler's words there */
} OcsSighting;

/* Something that the text names. */
typedef struct {
    OcsRecord record;
    char *kind; /* "program", "call", "library", "device", "signal" or "status" */
    char *value;
} OcsClue;
OCS_DECLARE_RECORD(OcsClue, ocs_clue)

typedef struct {
    GPtrArray *sightings; /* in the order of the log */
    GPtrArray *clues;
    gboolean is_ours;               /* and not just something that any program could print */
    const OcsKnownProgram *program; /* or NULL */
    char *other_api;                /* the one that it is about instead, or empty */
    char *path;                     /* of a file that did not load, or of a traceback's environment; or empty */
    char *account;                  /* whose home its paths lie in, or empty */
    GPtrArray *traits;   /* its system, the makers of its devices, "conda", "sandbox", "container" and "service" */
    GPtrArray *harmless; /* squeezed phrases that a later line of the log has taken back */
} OcsRecognition;

OcsRecognition *ocs_recognize(const char *text);
void ocs_recognition_free(OcsRecognition *recognition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsRecognition, ocs_recognition_free)
/* Empty where there is none. */
const char *ocs_clues_find(const GPtrArray *clues, const char *kind);

/* For the tiers of recognition. */

/* NULL where that message has been seen already. */
OcsSighting *ocs_sight(OcsRecognition *recognition, const OcsMessage *message, const char *quote, gsize position,
                       OcsCertainty certainty);
void ocs_sighting_free(void *sighting);
/* Whether the text names OpenCL, or one of its calls, codes or runtimes. */
gboolean ocs_speaks_of_opencl(const char *text);
/* The name of another way to use a GPU that the text has, or empty. */
const char *ocs_find_other_api(const char *text);
/* `line` must be tied to OpenCL. */
void ocs_sight_codes(OcsRecognition *recognition, const char *line, gsize position);
void ocs_sight_code_names(OcsRecognition *recognition, const char *squeezed);
void ocs_read_lines(OcsRecognition *recognition, const char *text);

void ocs_find_origin(OcsRecognition *recognition, const char *text);
/* Compiled once. Each pattern must be a constant, or part of the knowledge. */
const GRegex *ocs_log_regex(const char *pattern);
gboolean ocs_log_matches(const char *text, const char *pattern);
/* The first group of the first match, or empty. */
char *ocs_log_find(const char *text, const char *pattern);
