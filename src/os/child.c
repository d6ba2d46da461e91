#include "os/child.h"
#include "base/progress.h"
#include "base/text.h"

#define OUTPUT_LIMIT ((gsize)1 << 20)

char *ocs_child_gather(OcsChild *child, int seconds, const char *last, const OcsProgress *progress)
{
    GString *printed = g_string_new(NULL);
    const gint64 deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
    while (ocs_child_read(child, printed, printed) && g_get_monotonic_time() < deadline &&
           !ocs_progress_is_cancelled(progress) && !(*last && ocs_text_matches(printed->str, last)))
        g_string_truncate(printed, MIN(printed->len, OUTPUT_LIMIT));
    g_string_replace(printed, "\r\n", "\n", 0);
    return g_string_free(printed, FALSE);
}
