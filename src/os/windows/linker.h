#pragma once

#include <glib.h>

/* Where a program's DLLs are looked for after its own folder: the system's folders, then the probes' PATH. */
GPtrArray *ocs_search_order(gint64 bits);
