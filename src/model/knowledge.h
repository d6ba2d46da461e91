/* What messages and libraries mean, from data/knowledge.json. docs/data.md describes the format. */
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
    char *advice_windows;
    GPtrArray *programs; /* the only ones that it is about, or empty */
    gboolean of_account; /* another account may have it where this one does not */
    gboolean of_makers;  /* only the program's makers can mend it */
} OcsCause;
OCS_DECLARE_RECORD(OcsCause, ocs_cause)

/* A message, an OpenCL error code, or a reading: a way to understand lines that nobody has seen. */
typedef struct {
    OcsRecord record;
    GPtrArray *phrases; /* a code's are its names */
    gint64 code;
    GPtrArray *unless; /* phrases that make it harmless */

    char *meaning;
    GPtrArray *proves; /* the causes that the words alone show */
    GPtrArray *causes; /* likeliest first */
    char *id;          /* of a reading, which has a pattern in place of phrases */
    char *pattern;
    char *like;       /* the reading whose meaning and causes it shares */
    char *system;     /* the only one on which it is printed, or empty */
    gboolean general; /* any library can cause it, so it counts only beside a word of OpenCL */
    gboolean weak;    /* it counts without such a word, as a guess */
    gboolean adds;    /* a reading that says more than the phrases and codes do */
    gboolean vague;   /* it comes after all others, wherever it stands */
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
    GPtrArray *readings; /* the most telling first */
} OcsKnowledge;
OCS_DECLARE_RECORD(OcsKnowledge, ocs_knowledge)

/* Read at the first call, which an ordinary check never makes. */
const OcsKnowledge *ocs_knowledge_get(void);

/* Each returns NULL where there is none. */
const OcsCause *ocs_knowledge_find_cause(const char *id);
const OcsKnownLibrary *ocs_knowledge_find_library(const char *name);
const OcsMessage *ocs_knowledge_find_error(gint64 code);
const OcsMessage *ocs_knowledge_find_reading(const char *id);
/* Its own, or that of the reading that it is like. Not yet translated. */
const char *ocs_message_meaning(const OcsMessage *message);
