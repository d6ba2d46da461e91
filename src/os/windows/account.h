#pragma once

#include "os/windows/win32.h"

/* CreateProcessW(), with handles inherited. */
gboolean ocs_create_process(gboolean unelevated, const wchar_t *path, wchar_t *command, DWORD flags, void *environment,
                            const wchar_t *folder, STARTUPINFOW *startup, PROCESS_INFORMATION *started);
