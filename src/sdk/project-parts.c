/* The headers and import libraries that a project brings along. */
#include "apply/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "engine/downloads.h"
#include "os/sdk.h"
#include "sdk/parts.h"

#include <glib/gi18n.h>
#include <string.h>

static gboolean add_headers(const OcsProject *project, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) headers = ocs_folder_list(folder);
    OCS_EACH (const char, header, headers) {
        if (g_file_test(header, G_FILE_TEST_IS_REGULAR) &&
            !ocs_project_add_copy(project, header, OCS_SDK_INCLUDE "/CL", error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_download(const OcsProject *project, OcsStep *step, GError **error)
{
    g_autofree char *unpacked = g_build_filename(project->scratch, "unpacked", NULL);
    ocs_progress_activity(project->engine->progress, step->summary);
    const gboolean at_hand = ocs_engine_gather(project->engine, step, NULL, error) &&
                             ocs_archive_unpack(step->files->pdata[0], unpacked, error);
    ocs_engine_tidy(step);
    if (!at_hand)
        return FALSE;
    g_autofree char *header = ocs_archive_find(unpacked, "cl.h");
    g_autofree char *library = ocs_archive_find(unpacked, "OpenCL.lib");
    if (!header || !library)
        return ocs_fail(error, OCS_ERROR_FAILED, _("The archive has no %s."), header ? "OpenCL.lib" : "cl.h");
    g_autofree char *headers = g_path_get_dirname(header);
    return add_headers(project, headers, error) && ocs_project_add_copy(project, library, "opencl/lib64", error);
}

gboolean ocs_project_supply(const OcsProject *project, GError **error)
{
    OCS_EACH (OcsStep, step, project->sdk->steps) {
        if (ocs_step_is_for_project(project->engine, step) && !add_download(project, step, error))
            return FALSE;
    }
    gboolean lacks_headers = FALSE;
    OCS_EACH (OcsCompiler, compiler, project->sdk->compilers) {
        lacks_headers |= !ocs_compiler_has_headers(compiler);
        if (!ocs_compiler_has_library(compiler) && ocs_library_supply(compiler) == OCS_SUPPLY_MADE &&
            !ocs_project_add_import_library(project, compiler, error))
            return FALSE;
    }
    /* A cross compiler cannot be pointed at the system's folder, whose other headers are not for it. */
    const char *system = ocs_os_system_headers();
    g_autofree char *headers = system && ocs_headers_are_whole(system) ? g_build_filename(system, "CL", NULL) : NULL;
    return !lacks_headers || !headers || add_headers(project, headers, error);
}
