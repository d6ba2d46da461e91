#pragma once

#include "probe/session.h"

/* Opens the device, builds and runs one kernel, compares its result with the CPU's, and reports the outcome. */
bool probe_test_kernel(ProbeSession *session, const ProbeDevice *device);
