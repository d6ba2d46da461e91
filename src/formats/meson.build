sources = files(
  'assignment.c',
  'icd-file.c',
  'image.c',
  'lines.c',
  'package-progress.c',
  'pe-file.c',
  'script.c',
  'search-path.c',
  'settings.c',
  'shell-text.c',
)
if os == 'linux'
  sources += files('elf-file.c')
  needs += dependency('libelf')
endif
