#include "base/error.h"

G_DEFINE_QUARK(OcsError, ocs_error)

const char *const ocs_error_names[] = {"failed",   "input",   "refused", "declined", "busy",     "cancelled",
                                       "download", "blocked", "unsure",  "failed",   "download", NULL};

const char *ocs_error_name(const GError *error)
{
    return ocs_error_names[error->domain == OCS_ERROR ? error->code : OCS_ERROR_FAILED];
}

gboolean ocs_error_is_of_download(const GError *error)
{
    return g_error_matches(error, OCS_ERROR, OCS_ERROR_DOWNLOAD) || g_error_matches(error, OCS_ERROR, OCS_ERROR_GONE);
}

gboolean ocs_fail(GError **error, OcsError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    GError *failure = g_error_new_valist(OCS_ERROR, (int)code, format, arguments);
    va_end(arguments);
    g_debug("Error (%s): %s", ocs_error_names[code], failure->message);
    g_propagate_error(error, failure);
    return FALSE;
}
