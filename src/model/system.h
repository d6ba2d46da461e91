/* The operating system. */
#pragma once

#include "base/record.h"

typedef enum {
    OCS_OS_LINUX,
    OCS_OS_WINDOWS,
} OcsOs;
extern const char *const ocs_os_names[];

typedef struct {
    OcsRecord record;
    OcsOs os;
    char *name;               /* "Debian GNU/Linux 12 (bookworm)" */
    GPtrArray *distributions; /* its id, then the ones it is like */
    char *release;
    char *architecture; /* "x86_64" */
    char *glibc;
    char *package_manager;
    gboolean package_lists_missing;
    char *package_failure; /* why the package manager could not say what is installed */

    gboolean read_only; /* packages cannot be installed in place */
    char *container;
    gboolean wsl;
    gboolean wsl_cuda;
    gboolean laptop;
    gboolean elevated;
    char *user;
    char *nvidia_module; /* the version of the loaded kernel module */
    gboolean nvidia_uvm_loaded;
} OcsSystem;
OCS_DECLARE_RECORD(OcsSystem, ocs_system)

/* A group whose members get GPUs and nothing more. */
gboolean ocs_is_device_group(const char *group);
