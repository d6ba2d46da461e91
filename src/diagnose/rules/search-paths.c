/* Windows' PATH. It is changed only on evidence: a damaged value, or a library that a runtime cannot find. */
#include "diagnose/rules.h"

#include <glib/gi18n.h>
#include <string.h>

static const char *path_title(OcsScope scope)
{
    return scope == OCS_SCOPE_USER ? _("your PATH") : _("the system's PATH");
}

static gboolean is_unexpanded(const OcsSearchPath *path)
{
    return path->access == OCS_ACCESS_OK && !path->expands && path->has_variables;
}

static void describe_difference(OcsStep *step, const OcsFacts *facts, const char *added)
{
    OCS_EACH (const OcsSearchPath, path, facts->search_paths) {
        if (path->scope != step->scope)
            continue;
        const glong length = g_utf8_strlen(path->value, -1);
        ocs_strings_add_printf(step->details, _("Path in %s keeps its %ld characters, in their order"), path->location,
                               length);
    }
    if (added)
        ocs_strings_add_printf(step->details, _("+ %s, at the end"), added);
}

static void propose_expanding(const OcsDiagnosis *diagnosis, OcsFinding *finding, const OcsSearchPath *path)
{
    OcsStep *step = ocs_propose(finding, OCS_STEP_EXPAND_PATH, _("Save %s as REG_EXPAND_SZ"), path_title(path->scope));
    step->scope = path->scope;
    describe_difference(step, diagnosis->facts, NULL);
}

void ocs_propose_folder(const OcsDiagnosis *diagnosis, OcsFinding *finding, const OcsNeed *need)
{
    const OcsFacts *facts = diagnosis->facts;
    OCS_EACH (const OcsSearchPath, path, facts->search_paths) {
        OCS_EACH (const char, folder, path->folders) {
            if (!ocs_facts_same_path(facts, folder, need->found_in))
                continue;
            if (is_unexpanded(path))
                propose_expanding(diagnosis, finding, path);
            else
                ocs_finding_remedy(finding, _("That folder is in %s, but not in this window's. Open a new window."),
                                   path_title(path->scope));
            return;
        }
    }
    /* On everyone's PATH, a folder that a user can write would put that user's DLLs into services. */
    const OcsScope scope = need->found_in_admin_only ? OCS_SCOPE_SYSTEM : OCS_SCOPE_USER;
    OcsStep *step = ocs_propose(finding, OCS_STEP_APPEND_PATH, _("Add %s to %s"), need->found_in, path_title(scope));
    step->scope = scope;
    ocs_set(&step->value, need->found_in);
    describe_difference(step, facts, need->found_in);
}

static void report_unexpanded(OcsDiagnosis *diagnosis, const OcsSearchPath *path)
{
    OcsFinding *finding = ocs_find(diagnosis, OCS_FINDING_PATH_NOT_EXPANDED, OCS_WARNING,
                                   _("Windows does not expand the variables in %s"), path_title(path->scope));
    ocs_set(&finding->consequence, _("Programs and libraries in those folders are not found."));
    ocs_strings_add_printf(finding->evidence, _("Path in %s is of type REG_SZ"), path->location);
    g_auto(GStrv) entries = g_strsplit(path->value, ";", -1);
    for (guint i = 0; entries[i] && finding->evidence->len < 4; i++) {
        if (strchr(entries[i], '%'))
            ocs_strings_add(finding->evidence, entries[i]);
    }
    propose_expanding(diagnosis, finding, path);
}

void ocs_check_search_paths(OcsDiagnosis *diagnosis)
{
    OCS_EACH (const OcsSearchPath, path, diagnosis->facts->search_paths) {
        if (is_unexpanded(path))
            report_unexpanded(diagnosis, path);
        if (path->scope != OCS_SCOPE_SYSTEM || path->access == OCS_ACCESS_DENIED || path->has_system32)
            continue;
        OcsFinding *finding =
            ocs_find(diagnosis, OCS_FINDING_PATH_LACKS_SYSTEM32, OCS_WARNING, _("The system's PATH has lost System32"));
        ocs_set(&finding->consequence,
                _("Windows' own tools are not found, nor is OpenCL.dll by programs that search PATH for it."));
        ocs_strings_add_printf(finding->evidence, _("Path in %s has no entry for it"), path->location);
        OcsStep *step =
            ocs_propose(finding, OCS_STEP_RESTORE_SYSTEM_PATH, _("Add %s to %s"), "System32", path_title(path->scope));
        describe_difference(step, diagnosis->facts, "%SystemRoot%\\system32");
    }
}
