/* Probes inside a service's unit or a sandbox, and the search for what brings a device there. */
#pragma once

#include "collect/batch.h"

typedef struct OcsEntrance OcsEntrance;
struct OcsEntrance {
    const OcsCollector *collector;
    const OcsFacts *facts;
    /* Makes the question run inside, with those adjustments. */
    void (*prepare)(const OcsEntrance *entrance, OcsQuestion *question, const GPtrArray *adjustments);
    const void *place;
};

/* These fail only where the check is to end. */
gboolean ocs_probe_inside(const OcsEntrance *entrance, OcsProbe *answer, GError **error);
/* Fills the cure with the fewest candidates by which more passes than in `present`, and again on a repeat. Nothing is
 * tried where a GPU passes already, or there is none to be had. */
gboolean ocs_find_cure(const OcsEntrance *entrance, const OcsProbe *present, const GPtrArray *candidates, OcsCure *cure,
                       GError **error);
/* Those that are listed, and the drivers that the machine's GPUs need. */
char *ocs_list_rusticl_drivers(const OcsEntrance *entrance, const char *listed);
