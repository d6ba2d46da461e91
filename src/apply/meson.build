sources = files(
  'apply.c',
  'changes.c',
  'download.c',
  'journal.c',
  'request.c',
  'tree.c',
  'undo.c',
  'verify.c',
)
needs = [dependency('libarchive')]
