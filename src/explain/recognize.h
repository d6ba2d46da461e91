/* Finds known messages, error codes and programs in a log. Pure. */
#pragma once

#include "model/knowledge.h"
#include "model/known-program.h"

#define OCS_LOG_LIMIT ((gsize)64 << 20)

typedef struct {
    GPtrArray *messages;            /* borrowed from the knowledge */
    GPtrArray *quotes;              /* for each of them, the words or the code that were found */
    const OcsKnownProgram *program; /* or NULL */
    char *path;                     /* of a file that the log says did not load, or NULL */
} OcsRecognition;

OcsRecognition *ocs_recognize(const char *text);
void ocs_recognition_free(OcsRecognition *recognition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OcsRecognition, ocs_recognition_free)
