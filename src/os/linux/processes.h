#pragma once

#include <glib.h>

/* The folders in /proc of an account's living processes. */
GPtrArray *ocs_list_processes(guint uid);
