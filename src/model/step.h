/* One change that a fix proposes. The kinds are a closed set: a step never holds a command or a URL to act on. */
#pragma once

#include "model/facts.h"

typedef enum {
    OCS_STEP_REFRESH_PACKAGES,
    OCS_STEP_INSTALL_PACKAGES, /* product, packages */
    OCS_STEP_REINSTALL_PACKAGES,
    OCS_STEP_INSTALL_DOWNLOAD, /* product, files */
    OCS_STEP_REGISTER, /* target: the .icd file's name, or the registry value that is replaced; value: library */
    OCS_STEP_DISABLE,  /* target: the .icd file's or registry value's name */
    OCS_STEP_ENABLE,
    OCS_STEP_OPEN_VENDORS, /* lets every user list the vendors folder */
    OCS_STEP_JOIN_GROUP,   /* target: the group; value: the user */
    OCS_STEP_SET_VARIABLE, /* target: its name; value */
    OCS_STEP_APPEND_PATH,  /* value: the folder */
    OCS_STEP_RESTORE_SYSTEM_PATH,
    OCS_STEP_EXPAND_PATH,  /* REG_SZ becomes REG_EXPAND_SZ */
    OCS_STEP_LINK_LOADER,  /* libOpenCL.so, to the system's loader */
    OCS_STEP_LINK_VENDORS, /* target: conda's vendors folder */
    OCS_STEP_MOVE_LOADER,  /* target: a program's own */
} OcsStepKind;

typedef enum {
    OCS_UNDO_EXACT,
    OCS_UNDO_BEST_EFFORT,
    OCS_UNDO_BY_HAND,
} OcsUndo;

typedef struct {
    OcsRecord record;
    OcsStepKind kind;
    OcsScope scope;
    char *summary;
    GPtrArray *details; /* shown before consent: a difference, a source, a licence */
    OcsUndo undo;
    gboolean driver; /* needs its own consent */
    char *target;
    char *value;
    gint64 bits; /* the registry view */
    char *product;
    GPtrArray *packages;
    GPtrArray *files;    /* where the downloads lie, once fetched */
    gboolean substitute; /* the user brought the file, so a signed installer may be of another version */
    gint64 download_bytes;
    char *page; /* where to get the files by hand */
} OcsStep;
OCS_DECLARE_RECORD(OcsStep, ocs_step)

/* Equal for two steps that do the same. */
char *ocs_step_key(const OcsStep *step);
const char *ocs_undo_describe(OcsUndo undo);
