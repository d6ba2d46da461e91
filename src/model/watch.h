/* What a command did with OpenCL while it was watched. */
#pragma once

#include "model/variable.h"

typedef struct {
    OcsRecord record;
    char *name;
    char *path;      /* empty where it was looked for in vain */
    char *wanted_by; /* empty where that cannot be told */
} OcsLoad;
OCS_DECLARE_RECORD(OcsLoad, ocs_load)

/* A request for devices, or a call that failed. */
typedef struct {
    OcsRecord record;
    char *function;
    gint64 code;
    char *platform;
    char *type; /* of the devices asked for: "gpu", "cpu", "other" or "any" */
    char *log;
    gboolean recovered; /* a later call of that function went well */
} OcsCall;
OCS_DECLARE_RECORD(OcsCall, ocs_call)

typedef struct {
    OcsRecord record;
    char *command;       /* the program alone, since arguments may be secret. Empty where nothing was watched */
    GPtrArray *programs; /* those of its processes that reached for OpenCL */
    gint64 status;
    char *crash;             /* the signal or exception, in words */
    GPtrArray *crash_places; /* the files on the stack, from the inside out */
    char *crash_call;
    GPtrArray *loaders;
    GPtrArray *runtimes;
    GPtrArray *loads; /* by the processes that reached for OpenCL, or by all where none did */
    GPtrArray *variables;
    GPtrArray *platforms;
    GPtrArray *requests;
    GPtrArray *devices; /* that it got */
    GPtrArray *failures;
    GPtrArray *kernel_devices;
    gboolean sees_calls;
    gboolean on_gpu;   /* a kernel ran on one */
    GPtrArray *unseen; /* the programs that could not be looked into */
    gboolean left_running;
} OcsWatch;
OCS_DECLARE_RECORD(OcsWatch, ocs_watch)

/* The failed call that kept OpenCL from serving it, or NULL. */
const OcsCall *ocs_watch_find_fault(const OcsWatch *watch);
gboolean ocs_watch_reached_opencl(const OcsWatch *watch);
gboolean ocs_watch_was_served(const OcsWatch *watch);
/* Whether it only asks which devices there are. */
gboolean ocs_call_is_search(const OcsCall *call);
/* "clBuildProgram: CL_BUILD_PROGRAM_FAILURE (-11)" */
char *ocs_call_describe(const OcsCall *call);
