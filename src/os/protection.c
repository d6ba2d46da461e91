#include "os/protection.h"

gboolean ocs_is_admin_only(const OcsRights *chain, gsize length, gsize sealed)
{
    for (gsize i = 0; i < length; i++) {
        if (chain[i].own || chain[i].modify || chain[i].remove_entries || (i < sealed && chain[i].add_entries))
            return FALSE;
    }
    return length > 0;
}
