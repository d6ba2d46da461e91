/* libFuzzer's entry. FUZZ_TARGET names the parser. */
#include "targets.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    const FuzzTarget *target = fuzz_targets;
    while (target->name && g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) != 0)
        target++;
    g_assert_nonnull(target->name);
    g_autoptr(GBytes) input = g_bytes_new(data, size);
    target->feed(input);
    return 0;
}
