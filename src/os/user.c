#include "os/machine.h"

void ocs_user_free(OcsUser *user)
{
    g_free(user->name);
    g_free(user->home);
    g_clear_pointer(&user->session_groups, g_array_unref);
    g_free(user);
}
