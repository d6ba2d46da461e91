/* The place where loaders look for runtimes: the vendors folder, or the Vendors key. An `entry` is an .icd file's name
 * or a value's, and `bits` picks the registry's view. */
#pragma once

#include "apply/edits.h"
#include "model/run.h"

/* `entry` is the one to write, or on Windows one to retire. */
gboolean ocs_vendors_register(GPtrArray *changes, const char *entry, const char *library, gint64 bits, GError **error);
gboolean ocs_vendors_disable(GPtrArray *changes, const char *entry, gint64 bits, GError **error);
/* `name` is the file's once it is switched on. */
gboolean ocs_vendors_enable(GPtrArray *changes, const char *entry, const char *name, gint64 bits, GError **error);
/* Makes that file the system's loader, where the system has none. */
gboolean ocs_vendors_add_loader(GPtrArray *changes, const char *path, GError **error);

/* Switching a registration off and on share a key, so that a run never reverses itself. */
char *ocs_switch_key(const OcsStep *step);
/* NULL where the facts have none. */
const OcsRegistration *ocs_find_entry(const OcsStep *step, const OcsFacts *facts);

/* Linux. Gives each .icd file of one folder a link in the other. */
gboolean ocs_link_icd_files(GPtrArray *changes, const char *from, const char *into, GError **error);
/* Whether the loader reads the packaged .icd files only because the usual folder is absent. */
gboolean ocs_vendors_are_in_reserve(void);
/* For when a package has since made that folder. */
gboolean ocs_vendors_carry_over(GPtrArray *changes, GError **error);
/* Where the change added the system's loader: a runtime that has come since, and needs it. Otherwise NULL. */
char *ocs_vendors_find_dependant(const OcsRun *run, const OcsChange *change);
