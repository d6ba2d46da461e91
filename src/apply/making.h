/* Making a step's changes: first in the journal, and then on the machine. */
#pragma once

#include "apply/action.h"
#include "apply/change.h"
#include "apply/journal.h"
#include "os/machine.h"

/* Who carries out requests for one scope: the helper for the system, and the front end for the user. */
struct OcsActor {
    const OcsJournal *journal;
    const OcsCatalog *catalog;
    const OcsUser *user; /* NULL in the helper */
    const OcsProgress *progress;
    OcsRun *run;
    const char *step; /* the key of the one under way */
};

/* Passes over those that are so already, and empties the list. */
gboolean ocs_make_changes(const OcsActor *actor, GPtrArray *changes, GError **error);
/* Makes what is left of interrupted steps, and clears their drafts away. */
gboolean ocs_complete_changes(const OcsActor *actor, GError **error);
