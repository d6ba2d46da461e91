/* What differs between package managers. Commands are words for ocs_run_tool(), and take the packages after them. */
#pragma once

#include "model/facts.h"

typedef struct {
    const char *name;
    const char *tool;
    const char *families; /* the distributions whose own it is, between spaces */
    const char *lists; /* a pattern that matches once package lists have been fetched; NULL if that is never needed */
    const char *list_installed;
    /* `configured` takes the removed packages whose settings stayed. */
    void (*read_installed)(const char *output, GHashTable *versions, GPtrArray *configured);
    const char *list_available;
    void (*read_available)(const char *output, GHashTable *versions);
    const char *refresh; /* NULL where refreshing alone is unsafe */
    const char *refresh_by_hand;
    const char *simulate;
    /* FALSE where the output shows no transaction at all. */
    gboolean (*read_simulation)(const char *output, int status, GPtrArray *added, GPtrArray *removed);
    const char *install;
    const char *reinstall;
    const char *try_removal; /* fails, or is read as a simulation, where something else needs them */
    const char *remove;      /* with their settings */
    const char *remove_keeping_settings;
    const char *recover;  /* finishes an interrupted transaction; may be NULL */
    const char *locked;   /* a pattern for its words when another program holds the lock */
    const char *conflict; /* a pattern whose group is the package that a failed installation wanted to remove */
    int informational[3]; /* exit statuses that are no failure */
} OcsManager;

extern const OcsManager ocs_apt;
extern const OcsManager ocs_dnf;
extern const OcsManager ocs_pacman;
extern const OcsManager ocs_zypper;

/* NULL where the system has none that is known. */
const OcsManager *ocs_manager_find(void);
gboolean ocs_manager_succeeded(const OcsManager *manager, int status);

/* Adds every match of a pattern with two groups: a name and its version. The highest version stays. */
void ocs_collect_versions(const char *pattern, const char *text, GHashTable *versions);
