#pragma once

#include "os/child.h"

struct OcsConnection {
    int input;
    int output;
    GPid helper; /* 0 on the helper's side */
    GPid agent;
};

OcsConnection *ocs_connection_new(int input, int output, GPid helper);
