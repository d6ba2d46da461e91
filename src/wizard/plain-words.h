/* Words for someone who has never heard of a loader. The exact ones go under Details. */
#pragma once

#include "model/finding.h"
#include "model/probe.h"

const char *wizard_plain_title(const OcsFinding *finding);
const char *wizard_plain_subject(OcsSubject subject);
char *wizard_plain_device(const OcsDevice *device);
char *wizard_plain_step(const OcsStep *step);
/* Without those that tell the user to type what the wizard can do itself. */
GPtrArray *wizard_sentences(const char *text);
char *wizard_without_commands(const char *text);
/* The commands that a sentence quotes. */
GPtrArray *wizard_commands_in(const char *sentence);
