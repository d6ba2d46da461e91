/* Finds the file from which a program loaded its compiled kernels, by their bytes. */
#pragma once

#include "collect/watch-log.h"
#include "os/machine.h"

/* NULL where none of the usual places for a cache has it. */
char *ocs_find_binary_file(const OcsBinarySample *sample, const OcsUser *user);
