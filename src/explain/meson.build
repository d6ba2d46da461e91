sources = files(
  'clues.c',
  'codes.c',
  'explain.c',
  'lines.c',
  'log.c',
  'next-step.c',
  'ranking.c',
  'recognize.c',
  'sighting.c',
  'traits.c',
  'words.c',
)
