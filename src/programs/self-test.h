#pragma once

#include "collect/collect.h"

/* Runs a known program's own test as the user or its service's account, in a temporary folder that has copies of its
 * settings and compiled kernels. */
void ocs_self_test_run(const OcsProgram *program, const OcsFacts *facts, const OcsCollector *collector);
