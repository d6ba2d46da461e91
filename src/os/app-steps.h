/* The steps that repair one program. For the two implementations of ocs_os_expand_step(). */
#pragma once

#include "model/run.h"
#include "model/step.h"
#include "os/machine.h"

/* The largest file that a journal holds. */
#define OCS_MOVABLE_SIZE ((gint64)1 << 20)

/* Adds the changes that rename a file to end in ".disabled". */
gboolean ocs_expand_moving_aside(const char *path, GPtrArray *changes, GError **error);
gboolean ocs_expand_move(const char *from, const char *to, GPtrArray *changes, GError **error);
gboolean ocs_expand_moving_loader(const OcsStep *step, const OcsUser *user, GPtrArray *changes, GError **error);
