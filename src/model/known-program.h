/* What is known of a program, from its file in data/programs. docs/data.md describes each member. */
#pragma once

#include "base/record.h"
#include "formats/settings.h"
#include "model/finding.h"

typedef struct {
    OcsRecord record;
    GPtrArray *paths;
    OcsSyntax syntax;
    GPtrArray *keys;
    GPtrArray *rewritten_by;
} OcsSettingsFile;
OCS_DECLARE_RECORD(OcsSettingsFile, ocs_settings_file)

/* A value that a pattern finds in a file, and that is never changed. */
typedef struct {
    OcsRecord record;
    char *name;
    GPtrArray *paths;
    char *pattern;
} OcsMark;
OCS_DECLARE_RECORD(OcsMark, ocs_mark)

/* A reason for which the program's makers refuse a device. */
typedef struct {
    OcsRecord record;
    GPtrArray *refuses;
    char *because;
    char *advice;
} OcsDemand;
OCS_DECLARE_RECORD(OcsDemand, ocs_demand)

/* A state of its settings that keeps it from a device which it would accept. */
typedef struct {
    OcsRecord record;
    char *key;
    char *is;
    char *absent; /* the value of a key that is not there */
    GPtrArray *when;
    char *set;
    gboolean empty;
    OcsSeverity severity;
    char *because;
    char *advice;
} OcsSwitch;
OCS_DECLARE_RECORD(OcsSwitch, ocs_switch)

typedef struct {
    OcsRecord record;
    GPtrArray *paths;
    char *copy_to;
} OcsKernelCache;
OCS_DECLARE_RECORD(OcsKernelCache, ocs_kernel_cache)

typedef struct {
    OcsRecord record;
    GPtrArray *command;
    GPtrArray *environment;
    char *settings_to;
    GPtrArray *inputs;
    GPtrArray *outputs;
    gint64 seconds;
    char *ends_at;
    gboolean decides;
    GPtrArray *passes;
    char *device;
    char *refusals;
} OcsTestRecipe;
OCS_DECLARE_RECORD(OcsTestRecipe, ocs_test_recipe)

typedef struct {
    OcsRecord record;
    char *id;
    char *name;
    GPtrArray *commands;
    GPtrArray *paths;
    GPtrArray *files;
    char *module;
    char *flatpak;
    char *snap;
    GPtrArray *homes;
    char *libraries;
    GPtrArray *phrases;
    gboolean desktop;
    gboolean optional;
    gboolean may_lack_opencl;
    GPtrArray *parts;
    GPtrArray *opens;
    char *loader_setting;
    GPtrArray *units;
    GPtrArray *variables;
    OcsSettingsFile *settings;
    GPtrArray *marks;
    GPtrArray *demands;
    GPtrArray *switches;
    OcsKernelCache *cache;
    OcsTestRecipe *self_test;
    GPtrArray *messages;
    char *evidence; /* for the manual */
} OcsKnownProgram;
OCS_DECLARE_RECORD(OcsKnownProgram, ocs_known_program)

const GPtrArray *ocs_known_programs(void);
/* For any other id, one of which nothing is known, and whose own id is empty. */
const OcsKnownProgram *ocs_known_program(const char *id);
/* Whether any of the files has that word, such as an extension's name. */
gboolean ocs_known_programs_mention(const char *word);
/* The value that switches it back on, or NULL where only its user may decide that. */
char *ocs_switch_mend(const OcsSwitch *known, const char *value);
gboolean ocs_known_programs_have_unit(const char *unit);
