#pragma once

#include "model/system.h"

OcsModules ocs_read_secure_boot(void);
