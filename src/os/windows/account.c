/* The user's account, and its rights without elevation. */
#include "base/error.h"
#include "os/machine.h"
#include "os/windows/folders.h"

#include <glib/gi18n.h>

#include <shlobj.h>

OcsUser *ocs_os_find_user(const char *name, GError **error)
{
    if (name && !ocs_same_path(name, g_get_user_name())) {
        ocs_fail(error, OCS_ERROR_INPUT, _("On Windows, run this as the user whom it is for."));
        return NULL;
    }
    OcsUser *user = g_new0(OcsUser, 1);
    user->name = g_strdup(g_get_user_name());
    user->home = ocs_in_known_folder(&FOLDERID_Profile, NULL);
    return user;
}

/* What it creates is the user's, as the Administrators group is no longer its to give things to. */
static gboolean set_owner_to_user(HANDLE token)
{
    g_autofree TOKEN_USER *account = g_malloc(sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE);
    DWORD size = sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE;
    return GetTokenInformation(token, TokenUser, account, size, &size) &&
           SetTokenInformation(token, TokenOwner, &(TOKEN_OWNER){account->User.Sid}, sizeof(TOKEN_OWNER));
}

/* As UAC makes one: without the Administrators group or privileges, at medium integrity. The token that UAC itself made
 * can only be looked at, not acted with. */
static void *make_unelevated_token(void *unused G_GNUC_UNUSED)
{
    BYTE administrators[SECURITY_MAX_SID_SIZE];
    BYTE medium[SECURITY_MAX_SID_SIZE];
    DWORD sizes[] = {sizeof administrators, sizeof medium};
    g_auto(OcsHandle) own = NULL;
    g_auto(OcsHandle) restricted = NULL;
    HANDLE token = NULL;
    if (!CreateWellKnownSid(WinBuiltinAdministratorsSid, NULL, administrators, &sizes[0]) ||
        !CreateWellKnownSid(WinMediumLabelSid, NULL, medium, &sizes[1]) ||
        !OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_IMPERSONATE | TOKEN_ADJUST_DEFAULT,
                          &own) ||
        !CreateRestrictedToken(own, DISABLE_MAX_PRIVILEGE | LUA_TOKEN, 1, &(SID_AND_ATTRIBUTES){administrators, 0}, 0,
                               NULL, 0, NULL, &restricted) ||
        !DuplicateTokenEx(restricted, TOKEN_QUERY | TOKEN_IMPERSONATE | TOKEN_ADJUST_DEFAULT, NULL,
                          SecurityImpersonation, TokenImpersonation, &token))
        return NULL;
    set_owner_to_user(token);
    SetTokenInformation(token, TokenIntegrityLevel, &(TOKEN_MANDATORY_LABEL){{medium, SE_GROUP_INTEGRITY}},
                        sizeof(TOKEN_MANDATORY_LABEL) + sizes[1]);
    return token;
}

/* The user is always this process's own account, which has more rights when elevated. */
void ocs_os_act_as(const OcsUser *user)
{
    static GOnce once = G_ONCE_INIT;
    if (!ocs_is_elevated())
        return;
    const HANDLE token = user ? g_once(&once, make_unelevated_token, NULL) : NULL;
    /* Going on would follow the user's files with an administrator's rights. */
    if ((user && !token) || !SetThreadToken(NULL, token))
        g_error("Cannot give up administrator rights: error %lu", GetLastError());
}
