if os == 'linux'
  sources = files(
    'apt.c',
    'files.c',
    'manager.c',
    'managers.c',
    'packages.c',
    'pacman.c',
    'rpm.c',
    'size.c',
  )
else
  sources = files('none.c')
endif
