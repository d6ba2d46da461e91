#include "model/installation.h"

#include <glib/gi18n.h>

static const char *const loader_kind_names[] = {"unknown", "ocl-icd", "khronos", NULL};
static const char *const source_names[] = {"vendors", "elsewhere", "variable", "adapter", "package", "layer", NULL};
static const char *const flaw_names[] = {
    "none",          "empty",       "not-a-file", "unreadable", "private",    "byte-order-mark", "crlf",     "padding",
    "leading-lines", "extra-lines", "wrong-type", "ends-scan",  "unexpanded", "code-page",       "relative", NULL};

OCS_DEFINE_RECORD(OcsLoader, ocs_loader, OCS_STRING(OcsLoader, path), OCS_INTEGER(OcsLoader, bits),
                  OCS_STRING(OcsLoader, architecture), OCS_BOOLEAN(OcsLoader, foreign), OCS_BOOLEAN(OcsLoader, in_use),
                  OCS_BOOLEAN(OcsLoader, system), OCS_BOOLEAN(OcsLoader, restricted), OCS_STRING(OcsLoader, origin),
                  OCS_ENUM(OcsLoader, kind, loader_kind_names), OCS_STRING(OcsLoader, version),
                  OCS_STRING(OcsLoader, api), OCS_RECORD(OcsLoader, probe, ocs_probe),
                  OCS_RECORDS(OcsLoader, needs, ocs_need), OCS_BOOLEAN(OcsLoader, admin_only),
                  OCS_BOOLEAN(OcsLoader, user_may_change), OCS_STRINGS(OcsLoader, vendors),
                  OCS_BOOLEAN(OcsLoader, locked));

OCS_DEFINE_RECORD(OcsRegistration, ocs_registration, OCS_ENUM(OcsRegistration, source, source_names),
                  OCS_STRING(OcsRegistration, location), OCS_STRING(OcsRegistration, entry),
                  OCS_INTEGER(OcsRegistration, bits), OCS_STRING(OcsRegistration, library),
                  OCS_STRING(OcsRegistration, runtime), OCS_ENUM(OcsRegistration, flaw, flaw_names),
                  OCS_BOOLEAN(OcsRegistration, disabled), OCS_BOOLEAN(OcsRegistration, unreached),
                  OCS_STRING(OcsRegistration, package), OCS_STRING(OcsRegistration, gpu));

OCS_DEFINE_RECORD(OcsNeed, ocs_need, OCS_STRING(OcsNeed, library), OCS_STRING(OcsNeed, function),
                  OCS_STRING(OcsNeed, needed_by), OCS_STRING(OcsNeed, version), OCS_INTEGER(OcsNeed, bits),
                  OCS_STRING(OcsNeed, unfit_copy), OCS_STRING(OcsNeed, unfit_architecture),
                  OCS_BOOLEAN(OcsNeed, unfit_is_stub), OCS_BOOLEAN(OcsNeed, maybe_preloaded),
                  OCS_STRING(OcsNeed, found_in), OCS_BOOLEAN(OcsNeed, found_in_admin_only),
                  OCS_STRING(OcsNeed, package));

OCS_DEFINE_RECORD(OcsLoss, ocs_loss, OCS_STRING(OcsLoss, path), OCS_STRING(OcsLoss, package));

OCS_DEFINE_RECORD(OcsDenial, ocs_denial, OCS_STRING(OcsDenial, call), OCS_STRING(OcsDenial, path),
                  OCS_STRING(OcsDenial, error), OCS_BOOLEAN(OcsDenial, noexec));

OCS_DEFINE_RECORD(OcsRuntime, ocs_runtime, OCS_STRING(OcsRuntime, path), OCS_STRING(OcsRuntime, name),
                  OCS_INTEGER(OcsRuntime, bits), OCS_STRING(OcsRuntime, architecture), OCS_BOOLEAN(OcsRuntime, foreign),
                  OCS_STRING(OcsRuntime, version), OCS_BOOLEAN(OcsRuntime, is_loader),
                  OCS_BOOLEAN(OcsRuntime, admin_only), OCS_STRING(OcsRuntime, replaceable),
                  OCS_BOOLEAN(OcsRuntime, restricted), OCS_STRING(OcsRuntime, private_import),
                  OCS_RECORD(OcsRuntime, probe, ocs_probe), OCS_RECORDS(OcsRuntime, needs, ocs_need),
                  OCS_RECORDS(OcsRuntime, losses, ocs_loss), OCS_RECORDS(OcsRuntime, unopened, ocs_loss),
                  OCS_RECORDS(OcsRuntime, denials, ocs_denial));

void ocs_losses_add(GPtrArray *losses, const char *path, const char *package)
{
    OcsLoss *loss = ocs_loss_new();
    g_ptr_array_add(losses, loss);
    ocs_set(&loss->path, path);
    ocs_set(&loss->package, package);
}

gboolean ocs_registration_is_active(const OcsRegistration *registration)
{
    return !registration->disabled && registration->source != OCS_SOURCE_ELSEWHERE &&
           registration->source != OCS_SOURCE_LAYER;
}

char *ocs_registration_describe(const OcsRegistration *registration)
{
    if (!*registration->entry)
        return g_strdup(registration->location);
    return g_strdup_printf(_("%s, value “%s”"), registration->location, registration->entry);
}

const char *ocs_loader_kind_describe(OcsLoaderKind kind)
{
    if (kind == OCS_LOADER_OCL_ICD)
        return "ocl-icd";
    return kind == OCS_LOADER_KHRONOS ? "Khronos OpenCL-ICD-Loader" : _("OpenCL loader");
}
