sources = files(
  'markdown.c',
  'pasted.c',
  'redact.c',
  'standing.c',
  'summary.c',
  'watch.c',
)
