/* Whether a program ended because a device lacks something. */
#pragma once

#include "model/watch.h"

/* Marks that property, by the order of its questions and by the end of its output. */
void ocs_watch_note_giving_up(OcsWatch *watch);
