#include "formats/watch-protocol.h"
#include "os/child.h"
#include "os/sdk.h"
#include "sdk/parts.h"

#include <glib/gi18n.h>

char **ocs_tool_environment(const char *compiler)
{
    /* Its answers are read by their English words. */
    char **environment = g_environ_setenv(ocs_os_probe_environment(), "LC_ALL", "C", TRUE);
    return ocs_os_reach_compiler(environment, compiler);
}

gboolean ocs_tool_run(const OcsToolbox *toolbox, const char *program, const GPtrArray *arguments, char **output)
{
    const OcsEngine *engine = toolbox->engine;
    g_autoptr(GError) error = NULL;
    OcsChild *child =
        ocs_child_start_tool(program, arguments, toolbox->environment, toolbox->folder, engine->user, &error);
    if (!child) {
        ocs_set(output, error->message);
        return FALSE;
    }
    g_autofree char *gathered = ocs_child_gather(child, toolbox->seconds, "", engine->progress);
    g_autoptr(GString) printed = g_string_new(gathered);

    const gint64 status = ocs_child_status(child);
    g_autofree char *ending = ocs_child_finish(child);
    const char *meaning =
        status == OCS_STATUS_NO_DLL
            ? _("Windows did not start it, because a DLL is missing. For the starter, that is OpenCL.dll.")
            : ocs_explain_start_failure(status);
    if (!ending)
        g_string_append_printf(printed, _("no answer after %d seconds"), toolbox->seconds);
    else if (status < 0 || (status > 0 && printed->len == 0))
        g_string_append(printed, meaning ? meaning : ending);
    ocs_set(output, g_strchomp(printed->str));
    return status == 0;
}

GPtrArray *ocs_words(const char *first, ...)
{
    GPtrArray *words = ocs_strings_new();
    va_list rest;
    va_start(rest, first);
    for (const char *word = first; word; word = va_arg(rest, const char *))
        g_ptr_array_add(words, g_strdup(word));
    va_end(rest);
    return words;
}

void ocs_words_append(GPtrArray *words, const GPtrArray *more)
{
    OCS_EACH (const char, word, more)
        g_ptr_array_add(words, g_strdup(word));
}
