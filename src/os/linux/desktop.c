#include "os/desktop.h"

const char *ocs_os_own_command(void)
{
    return NULL;
}

gboolean ocs_os_open_page(const char *address G_GNUC_UNUSED)
{
    return FALSE;
}

gboolean ocs_os_open_folder(const char *path G_GNUC_UNUSED)
{
    return FALSE;
}

gboolean ocs_os_offer_text_check(const char *command G_GNUC_UNUSED, const char *app G_GNUC_UNUSED)
{
    return FALSE;
}
