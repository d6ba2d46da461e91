/* Between `watch` and the watcher, which starts the command on Windows and brings the witness into it.
 *
 *   opencl-setup-watcher.exe REPLY LEASH -- COMMAND LINE
 *
 * REPLY and LEASH are inherited pipes. The watcher writes one OcsWatcherReply to the first. A byte on the second tells
 * it to end the command; that pipe's end tells it to leave what still runs. It closes REPLY once all processes have
 * ended, and stays until LEASH is closed, so that the command's id stays valid. The rest goes into the witness's log.
 */
#pragma once

#include "formats/watch-protocol.h"

#include <stdint.h>

#define OCS_WATCHER_FILE "opencl-setup-watcher.exe"
#define OCS_WITNESS_FILE "opencl-setup-witness.dll"

typedef struct {
    uint32_t error; /* Windows' code, where the command did not start */
    uint32_t process;
    uint32_t thread;
} OcsWatcherReply;
