/* The entries of the desktop's menu: .desktop files, or the Start menu's shortcuts. */
#pragma once

#include "os/machine.h"

typedef struct {
    OcsRecord record;
    char *path;
    char *name;
    char *icon;       /* a theme's name for it, a file, or empty */
    GPtrArray *words; /* without those that stand for files to open */
    char *program;    /* the file that they start, behind any variables */
    char *folder;     /* that it is started in */
} OcsLauncher;
OCS_DECLARE_RECORD(OcsLauncher, ocs_launcher)

/* Those that the menu shows, by name. */
GPtrArray *ocs_os_list_launchers(const OcsUser *user);
/* NULL where the file is none. On Windows, a program is one too. */
OcsLauncher *ocs_os_read_launcher(const char *path, const OcsUser *user);
/* A command as it is typed on this system. */
char **ocs_os_split_command(const char *line, GError **error);

/* The user's own entry, which keeps that one to a device. */
char *ocs_os_chosen_launcher_path(const char *path, const char *token, const OcsUser *user);
/* Its contents. `vendors` is the folder for OCL_ICD_VENDORS, or NULL. */
GBytes *ocs_os_word_chosen_launcher(const char *path, const char *token, const char *vendors, const OcsUser *user,
                                    GError **error);
gboolean ocs_os_launcher_has_choice(const char *path, const OcsDeviceChoice *choice, const OcsUser *user);

/* For each system's part. */
void ocs_launcher_settle_folder(OcsLauncher *launcher, const OcsUser *user);
void ocs_launchers_sort(GPtrArray *launchers);
/* Not a folder, a JAR or a library, although a library may be marked as executable. */
gboolean ocs_can_be_started(const char *path);
