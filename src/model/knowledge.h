/* What messages and libraries mean, from data/knowledge.json. docs/programs.md describes the format. */
#pragma once

#include "base/record.h"

typedef struct {
    OcsRecord record;
    char *id;
    char *title;
    char *advice;
    GPtrArray *findings; /* any of these confirms it */
    GPtrArray *needs;    /* the traits without which it is ruled out */
    gboolean by_traits;  /* having them confirms it */
    gboolean unseen;     /* a check can miss it, so having no finding does not rule it out */
    gboolean of_program; /* only a check of the program can see it */
} OcsCause;
OCS_DECLARE_RECORD(OcsCause, ocs_cause)

/* A message, or an OpenCL error code. */
typedef struct {
    OcsRecord record;
    GPtrArray *phrases; /* a code's are its names */
    gint64 code;
    GPtrArray *unless; /* phrases that make it harmless */
    char *program;
    char *meaning;
    GPtrArray *proves; /* the causes that the words alone show */
    GPtrArray *causes; /* likeliest first */
} OcsMessage;
OCS_DECLARE_RECORD(OcsMessage, ocs_message)

typedef struct {
    OcsRecord record;
    GPtrArray *patterns;
    char *vendor; /* it comes only with the driver of this maker's GPUs */
    char *advice;
} OcsKnownLibrary;
OCS_DECLARE_RECORD(OcsKnownLibrary, ocs_known_library)

typedef struct {
    OcsRecord record;
    GPtrArray *causes;
    GPtrArray *messages;
    GPtrArray *errors;
    GPtrArray *libraries;
} OcsKnowledge;
OCS_DECLARE_RECORD(OcsKnowledge, ocs_knowledge)

/* Read at the first call, which an ordinary check never makes. */
const OcsKnowledge *ocs_knowledge_get(void);

/* Each returns NULL where there is none. */
const OcsCause *ocs_knowledge_find_cause(const char *id);
const OcsKnownLibrary *ocs_knowledge_find_library(const char *name);
const OcsMessage *ocs_knowledge_find_error(gint64 code);
