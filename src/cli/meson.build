sources = files(
  'check.c',
  'download.c',
  'explain.c',
  'fix.c',
  'history.c',
  'main.c',
  'print.c',
  'programs.c',
  'sdk.c',
  'terminal.c',
  'verify.c',
  'watch.c',
)
