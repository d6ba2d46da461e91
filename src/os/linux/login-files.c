#include "os/linux/login-files.h"
#include "base/files.h"
#include "base/text.h"
#include "os/images.h"

/* In the order in which a login reads them, so that the last value wins. */
static const char *const login_files[] = {
    "/etc/environment",
    "/etc/security/pam_env.conf",
    "/usr/lib/environment.d/*.conf",
    "/etc/environment.d/*.conf",
    "~/.config/environment.d/*.conf",
    "~/.pam_environment",
    "/etc/profile",
    "/etc/profile.d/*.sh",
    "/etc/bash.bashrc",
    "/etc/bashrc",
    "/etc/zsh/z*",
    "/etc/X11/Xsession.d/*",
    "/etc/fish/conf.d/*.fish",
    "~/.profile",
    "~/.bash_profile",
    "~/.bash_login",
    "~/.bashrc",
    "~/.zshenv",
    "~/.zprofile",
    "~/.zshrc",
    "~/.xprofile",
    "~/.xsessionrc",
    "~/.cshrc",
    "~/.config/fish/config.fish",
    "~/.config/fish/conf.d/*.fish",
    "~/.config/plasma-workspace/env/*.sh",
};

GPtrArray *ocs_list_login_files(const OcsUser *user)
{
    GPtrArray *files = ocs_strings_new();
    for (gsize i = 0; i < G_N_ELEMENTS(login_files); i++) {
        const gboolean is_personal = *login_files[i] == '~';
        if (is_personal && !user)
            continue;
        g_autofree char *pattern = g_strconcat(is_personal ? user->home : "", login_files[i] + is_personal, NULL);
        g_ptr_array_extend_and_steal(files, ocs_paths_matching(pattern));
    }
    return files;
}

gboolean ocs_may_edit_login_file(const char *path, const OcsUser *user)
{
    if (user) {
        g_autofree char *home = g_strconcat(user->home, "/", NULL);
        return g_str_has_prefix(path, home);
    }
    g_autoptr(GPtrArray) files = ocs_list_login_files(NULL);
    g_autofree char *real = ocs_real_path(path);
    return real && g_str_has_prefix(real, "/etc/") && ocs_strings_contain(files, path);
}
