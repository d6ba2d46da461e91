sources = files(
  'app.c',
  'candidates.c',
  'jar.c',
  'load.c',
  'locate.c',
  'mentions.c',
  'own-loader.c',
  'scan.c',
)
