/* The name that a mistyped one was meant to be. */
#include "base/text.h"

#include <string.h>

#define LONGEST_NAME 64
#define SHORTEST_PART 5

/* Levenshtein's, without regard to case. */
static gsize distance(const char *first, const char *second)
{
    const gsize length = MIN(strlen(second), LONGEST_NAME);
    gsize row[LONGEST_NAME + 1];
    for (gsize k = 0; k <= length; k++)
        row[k] = k;
    for (gsize i = 0; first[i] && i < LONGEST_NAME; i++) {
        gsize diagonal = row[0]++;
        for (gsize k = 0; k < length; k++) {
            const gsize replaced = diagonal + (g_ascii_tolower(first[i]) != g_ascii_tolower(second[k]));
            const gsize added = MIN(row[k], row[k + 1]) + 1;
            diagonal = row[k + 1];
            row[k + 1] = MIN(replaced, added);
        }
    }
    return row[length];
}

const char *ocs_nearest_name(const char *const *names, const char *name, gboolean *is_near)
{
    const gsize slip = strlen(name) / 4 + 1;
    const char *nearest = "";
    gsize least = G_MAXSIZE;
    for (guint i = 0; names[i]; i++) {
        const gsize edits = distance(name, names[i]);
        const gsize cost = strlen(name) >= SHORTEST_PART && strstr(names[i], name) ? MIN(edits, slip + 1) : edits;
        if (cost < least) {
            least = cost;
            nearest = names[i];
        }
    }
    if (is_near)
        *is_near = least <= slip;
    return nearest;
}
