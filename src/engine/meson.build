sources = files(
  'changer.c',
  'downloads.c',
  'engine.c',
  'explain.c',
  'fix.c',
  'runs.c',
  'settings.c',
  'undo.c',
  'watch.c',
)
