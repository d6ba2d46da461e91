/* Children that only Linux has. */
#pragma once

#include "os/child.h"

/* Starts opencl-setup-login as formats/login-protocol.h says. */
OcsChild *ocs_child_start_login(const GPtrArray *arguments, char **environment, const OcsUser *user, GError **error);
