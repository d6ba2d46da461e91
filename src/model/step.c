#include "model/step.h"

#include "base/text.h"

#include <glib/gi18n.h>

static const char *const kind_names[] = {"refresh-packages",
                                         "install-packages",
                                         "reinstall-packages",
                                         "install-download",
                                         "register",
                                         "disable",
                                         "enable",
                                         "open-vendors",
                                         "join-group",
                                         "set-variable",
                                         "append-path",
                                         "restore-system-path",
                                         "expand-path",
                                         "link-loader",
                                         "link-vendors",
                                         "move-loader",
                                         NULL};
static const char *const undo_names[] = {"exact", "best-effort", "by-hand", NULL};

OCS_DEFINE_RECORD(OcsStep, ocs_step, OCS_ENUM(OcsStep, kind, kind_names), OCS_ENUM(OcsStep, scope, ocs_scope_names),
                  OCS_STRING(OcsStep, summary), OCS_STRINGS(OcsStep, details), OCS_ENUM(OcsStep, undo, undo_names),
                  OCS_BOOLEAN(OcsStep, driver), OCS_STRING(OcsStep, target), OCS_STRING(OcsStep, value),
                  OCS_INTEGER(OcsStep, bits), OCS_STRING(OcsStep, product), OCS_STRINGS(OcsStep, packages),
                  OCS_STRINGS(OcsStep, files), OCS_BOOLEAN(OcsStep, substitute), OCS_INTEGER(OcsStep, download_bytes),
                  OCS_STRING(OcsStep, page));

char *ocs_step_key(const OcsStep *step)
{
    /* Switching a registration off and on share a key, so that a run never reverses itself. */
    if (step->kind == OCS_STEP_DISABLE || step->kind == OCS_STEP_ENABLE) {
        g_autoptr(GString) name = g_string_new(step->target);
        g_string_replace(name, OCS_DISABLED_SUFFIX, "", 1);
        return g_strdup_printf("switch %d %s", (int)step->bits, name->str);
    }
    g_autofree char *packages = ocs_strings_join(step->packages, " ");
    return g_strdup_printf("%s %d %d %s\n%s\n%s", kind_names[step->kind], (int)step->scope, (int)step->bits,
                           step->target, step->value, *packages ? packages : step->product);
}

const char *ocs_undo_describe(OcsUndo undo)
{
    if (undo == OCS_UNDO_EXACT)
        return _("Can be undone exactly");
    return undo == OCS_UNDO_BEST_EFFORT ? _("Undo removes what was added; upgrades stay")
                                        : _("Can only be undone by hand");
}
