/* Feeds each parser its corpus, which holds the seeds and any input that has found a fault, whole and cut short. */
#include "base/files.h"
#include "base/record.h"
#include "targets.h"

#define CUTS 40

static void test_target(const void *data)
{
    const FuzzTarget *target = data;
    g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "fuzz", "corpus", target->name, NULL);
    g_autoptr(GPtrArray) paths = ocs_folder_list(folder);
    g_assert_cmpuint(paths->len, >, 0);
    OCS_EACH (const char, path, paths) {
        g_autoptr(GBytes) whole = ocs_file_map(path);
        for (gsize cut = 0; cut <= CUTS; cut++) {
            g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(whole, NULL), g_bytes_get_size(whole) * cut / CUTS);
            target->feed(part);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        g_autofree char *name = g_strconcat("/corpus/", target->name, NULL);
        g_test_add_data_func(name, target, test_target);
    }
    return g_test_run();
}
