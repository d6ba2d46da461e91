/* The drop-ins by which a repair changes a service. Each setting has a file of its own. */
#pragma once

#include "model/program.h"
#include "model/step.h"

#define OCS_DROP_INS "/etc/systemd/system/"

/* For the unit `product` and the setting `target`. */
char *ocs_drop_in_path(const OcsStep *step);
/* Reads the step's unit, or refuses one that no repair may touch. */
OcsService *ocs_drop_in_read_unit(const OcsStep *step, GError **error);
void ocs_add_drop_in(GPtrArray *changes, const OcsStep *step, const char *lines);
/* The same for one that sets the variable `target`, after any other lines. */
void ocs_add_variable_drop_in(GPtrArray *changes, const OcsStep *step, const OcsService *service, const char *lines,
                              const char *value);
/* Has systemd read its files again, where it runs and one of those changes is to a drop-in. */
gboolean ocs_reload_drop_ins(const GPtrArray *changes, GError **error);
