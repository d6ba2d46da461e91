/* The journal's record of one `fix`: every change, with the state before it. */
#pragma once

#include "model/probe.h"
#include "model/step.h"

/* Marks a file or folder that is still being written. */
#define OCS_DRAFT_SUFFIX ".opencl-setup-new"
/* The largest file that a journal keeps a copy of. */
#define OCS_STATE_LIMIT ((gsize)4 << 20)

typedef enum {
    OCS_CHANGE_FILE,
    OCS_CHANGE_FOLDER,
    OCS_CHANGE_MEMBERSHIP, /* target: the group; name: the user */
    OCS_CHANGE_REGISTRY_KEY,
    OCS_CHANGE_REGISTRY_VALUE,
    OCS_CHANGE_PACKAGES,  /* target: the package manager */
    OCS_CHANGE_TREE,      /* a folder that was created whole */
    OCS_CHANGE_INSTALLER, /* a vendor's program ran */
} OcsChangeKind;

typedef struct {
    OcsRecord record;
    gboolean exists;
    GBytes *contents; /* a file's bytes, a link's target or a value's data */
    gboolean link;
    gint64 mode; /* a file's mode, or a value's type */
    gint64 owner;
    gint64 group;
} OcsState;
OCS_DECLARE_RECORD(OcsState, ocs_state)

typedef struct {
    OcsRecord record;
    OcsChangeKind kind;
    char *target;
    char *name;
    gint64 bits;
    OcsState *before;
    OcsState *after;
    GPtrArray *packages;   /* the ones that were added */
    GPtrArray *configured; /* those of them whose settings were there already */
    gboolean tied_to_next; /* it stays where the next change has to */
    gboolean undone;
    char *pending; /* the key of its step, until all of that step is done */
} OcsChange;
OCS_DECLARE_RECORD(OcsChange, ocs_change)

typedef enum {
    OCS_RUN_UNFINISHED,
    OCS_RUN_FINISHED,
    OCS_RUN_ROLLED_BACK,
    OCS_RUN_UNDONE,
} OcsRunStatus;
extern const char *const ocs_run_status_names[];

typedef struct {
    OcsRecord record;
    char *id; /* sorts by time */
    char *started;
    OcsRunStatus status;
    GPtrArray *steps;
    GPtrArray *changes;
    GPtrArray *kept;     /* what undo had to leave, and why */
    char *restart_since; /* the boot during which an installer asked for a restart */
    GPtrArray *working;  /* the devices that passed before it began */
} OcsRun;
OCS_DECLARE_RECORD(OcsRun, ocs_run)

OcsChange *ocs_change_of(OcsChangeKind kind, const char *target, const char *name);
gboolean ocs_change_is_container(const OcsChange *change);
void ocs_state_set_contents(OcsState *state, const void *data, gsize size);
gboolean ocs_state_equal(const OcsState *first, const OcsState *second);

char *ocs_run_new_id(void);
gboolean ocs_run_id_is_valid(const char *id);
gboolean ocs_run_can_be_undone(const OcsRun *run);
const char *ocs_run_status_describe(OcsRunStatus status);
void ocs_devices_add_passed(GPtrArray *list, const GPtrArray *devices);
/* When it started, in local time, and its status. */
char *ocs_run_describe(const OcsRun *run);
/* NULL where there is none. */
OcsRun *ocs_runs_find(const GPtrArray *runs, const char *id);
