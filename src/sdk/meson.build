sources = files(
  'build.c',
  'compilers.c',
  'faults.c',
  'import-library.c',
  'inspect.c',
  'project-parts.c',
  'project.c',
  'records.c',
  'sdk.c',
  'supply.c',
  'tool.c',
  'visual-studio.c',
)
