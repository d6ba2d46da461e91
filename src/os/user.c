#include "os/machine.h"

void ocs_user_free(OcsUser *user)
{
    g_free(user->name);
    g_free(user->home);
    g_free(user);
}
