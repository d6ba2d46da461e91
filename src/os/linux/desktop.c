#include "os/desktop.h"

const char *ocs_os_own_command(void)
{
    return NULL;
}

gboolean ocs_os_open_page(const char *address G_GNUC_UNUSED)
{
    return FALSE;
}
