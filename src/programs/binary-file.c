#include "programs/binary-file.h"

#include "base/files.h"
#include "base/text.h"
#include "formats/watch-protocol.h"
#include "os/paths.h"

#include <string.h>

#define MAX_ENTRIES 20000
/* What a program may put before the binary: a header, or the kernel's source. */
#define MAX_HEADER ((gint64)1 << 20)

/* The file ends as the binary does, or is too short for what the program took it to hold and begins so. */
static gboolean holds(const char *path, const OcsBinarySample *sample)
{
    const gint64 size = ocs_file_size(path);
    g_autoptr(GBytes) file = size > 0 && size <= sample->size + MAX_HEADER ? ocs_file_map(path) : NULL;
    const guint8 *bytes = file ? g_bytes_get_data(file, NULL) : NULL;
    const gsize length = file ? g_bytes_get_size(file) : 0;
    const gboolean is_short = (gint64)length < sample->size;
    const gsize count = MIN(length, is_short ? 4096 : MIN((gsize)sample->size, OCS_WATCH_SAMPLE_SIZE));
    if (count == 0)
        return FALSE;
    g_autofree char *seen = ocs_hexadecimal(is_short ? bytes : bytes + length - count, count);
    if (is_short)
        return strstr(seen, sample->head) != NULL;
    /* Many files end in zeros. */
    g_autofree char *start = ocs_hexadecimal(bytes + length - (gsize)sample->size, count);
    return g_str_equal(seen, sample->tail) && g_str_equal(start, sample->head);
}

/* Shallow files first. The runtimes' own caches hold the same bytes. */
static char *search(const char *root, const OcsBinarySample *sample)
{
    g_autoptr(GPtrArray) paths = ocs_folder_list(root);
    OCS_EACH (const char, path, paths) {
        if (ocs_text_matches(ocs_base_name(path),
                             "^(pocl|mesa_shader_cache.*|neo_compiler_cache|ComputeCache|\\.git)$"))
            continue;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR) && holds(path, sample))
            return g_strdup(path);
        if (paths->len < MAX_ENTRIES)
            g_ptr_array_extend_and_steal(paths, ocs_folder_list(path));
    }
    return NULL;
}

char *ocs_find_binary_file(const OcsBinarySample *sample, const OcsWatch *watch, const OcsUser *user)
{
    g_autofree char *cache = ocs_os_cache_folder(user);
    g_autofree char *beside = g_path_get_dirname(watch->programs->len ? watch->programs->pdata[0] : watch->command);
    const char *const roots[] = {sample->folder, cache, user->home, beside, g_get_tmp_dir()};
    char *found = NULL;
    ocs_os_act_as(user);
    for (gsize i = 0; !found && sample->size > 0 && i < G_N_ELEMENTS(roots); i++)
        found = roots[i] && g_path_is_absolute(roots[i]) && strlen(roots[i]) > 3 ? search(roots[i], sample) : NULL;
    ocs_os_act_as(NULL);
    return found;
}
