#include "base/document.h"

#include "base/error.h"
#include "base/files.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

json_t *ocs_document_new(void)
{
    return json_pack("{s:i}", "schema", OCS_SCHEMA);
}

json_t *ocs_document_of(const void *record)
{
    json_t *document = ocs_document_new();
    json_object_update_new(document, ocs_record_to_json(record));
    return document;
}

char *ocs_document_format(const json_t *document)
{
    /* ASCII survives whatever code page a shell reads it in. */
    char *json = json_dumps(document, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    char *text = g_strconcat(json, "\n", NULL);
    free(json);
    return text;
}

json_t *ocs_document_parse(const char *text, GError **error)
{
    json_error_t problem;
    g_autoptr(json_t) document = json_loads(text, 0, &problem);
    const json_int_t schema = json_integer_value(json_object_get(document, "schema"));
    /* Jansson goes on to quote the file, which whoever reads the message may not be allowed to see. */
    char *quotation = document ? NULL : strstr(problem.text, " near '");
    if (quotation)
        *quotation = 0;
    if (!document)
        ocs_fail(error, OCS_ERROR_INPUT, _("not valid JSON at line %d: %s"), problem.line, problem.text);
    else if (schema < 1)
        ocs_fail(error, OCS_ERROR_INPUT, _("not a file of OpenCL Setup: it has no “schema”"));
    else if (schema > OCS_SCHEMA)
        ocs_fail(error, OCS_ERROR_INPUT, _("schema %ld is from a newer OpenCL Setup; this one reads schema %d"),
                 (long)schema, OCS_SCHEMA);
    else
        return g_steal_pointer(&document);
    return NULL;
}

json_t *ocs_document_load(const char *path, GError **error)
{
    g_autofree char *text = ocs_file_read_text(path, OCS_DOCUMENT_LIMIT, error);
    if (!text)
        return NULL;
    json_t *document = ocs_document_parse(text, error);
    if (!document)
        g_prefix_error(error, "%s: ", path);
    return document;
}

void *ocs_document_load_record(const OcsRecordType *type, const char *path, GError **error)
{
    g_autoptr(json_t) document = ocs_document_load(path, error);
    if (!document)
        return NULL;
    void *record = ocs_record_from_json(type, document, error);
    if (!record)
        g_prefix_error(error, "%s: ", path);
    return record;
}
