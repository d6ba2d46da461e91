/* Lists the files and devices that a runtime asks the kernel for. Linux only. */
#pragma once

/* Returns in a child, and stays behind to append that child's calls to the file, as formats/probe-protocol.h says.
 * Where the system forbids tracing, the file stays empty. */
void probe_trace(const char *file);
