sources = files('drafts.c', 'portable.c', 'protection.c', 'user.c')
if os == 'linux'
  sources += files(
    'linux/apps.c',
    'linux/autostart.c',
    'linux/child.c',
    'linux/command.c',
    'linux/connection.c',
    'linux/elevation.c',
    'linux/environment.c',
    'linux/hardware.c',
    'linux/identity.c',
    'linux/install.c',
    'linux/linker.c',
    'linux/loaders.c',
    'linux/names.c',
    'linux/network.c',
    'linux/paths.c',
    'linux/permissions.c',
    'linux/reach.c',
    'linux/registrations.c',
    'linux/runtimes.c',
    'linux/sandbox.c',
    'linux/sdk.c',
    'linux/state.c',
    'linux/system.c',
    'linux/user.c',
  )
  needs += dependency('nettle')
else
  sources += files(
    'windows/account.c',
    'windows/adapters.c',
    'windows/apps.c',
    'windows/boot.c',
    'windows/child.c',
    'windows/connection.c',
    'windows/environment.c',
    'windows/folders.c',
    'windows/install.c',
    'windows/linker.c',
    'windows/loaders.c',
    'windows/names.c',
    'windows/paths.c',
    'windows/permissions.c',
    'windows/proxy.c',
    'windows/reach.c',
    'windows/registrations.c',
    'windows/registry.c',
    'windows/runtimes.c',
    'windows/sdk.c',
    'windows/state-folder.c',
    'windows/state.c',
    'windows/system-files.c',
    'windows/system.c',
    'windows/trees.c',
    'windows/trust.c',
    'windows/win32.c',
  )
  foreach name : 'bcrypt cfgmgr32 crypt32 ntdll powrprof secur32 setupapi userenv uuid winhttp wintrust'.split()
    needs += cc.find_library(name)
  endforeach
endif
