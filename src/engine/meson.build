sources = files(
  'changer.c',
  'downloads.c',
  'engine.c',
  'explain.c',
  'fix-result.c',
  'fix.c',
  'hints.c',
  'runs.c',
  'settings.c',
  'sources.c',
  'undo.c',
  'watch.c',
)
