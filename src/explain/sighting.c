#include "explain/recognize.h"

void ocs_sighting_free(void *sighting)
{
    g_free(((OcsSighting *)sighting)->quote);
    g_free(((OcsSighting *)sighting)->line);
    g_free(((OcsSighting *)sighting)->detail);
    g_free(sighting);
}

OcsSighting *ocs_sight(OcsRecognition *recognition, const OcsMessage *message, const char *quote, gsize position,
                       OcsCertainty certainty)
{
    OCS_EACH (OcsSighting, known, recognition->sightings) {
        if (known->message != message)
            continue;
        if (!message->vague)
            known->position = MIN(known->position, position);
        return NULL;
    }
    OcsSighting *sighting = g_new0(OcsSighting, 1);
    *sighting =
        (OcsSighting){message, g_strdup(quote), message->vague ? G_MAXSIZE - 1 : position, certainty, NULL, NULL};
    g_ptr_array_add(recognition->sightings, sighting);
    return sighting;
}
