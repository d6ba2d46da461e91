/* Looks for every known program, on a thread of its own, while the probe works. */
#pragma once

#include "collect/collect.h"

typedef struct OcsSurvey OcsSurvey;
OcsSurvey *ocs_survey_start(const OcsCollector *collector);
/* Waits, and returns the programs. */
GPtrArray *ocs_survey_finish(OcsSurvey *survey);
