#pragma once

#include <windows.h>

/* An installer keeps that handle open until it ends, even if this process is killed. NULL ends this. */
void ocs_lend_lock_to_installers(HANDLE lock);
