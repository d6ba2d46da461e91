sources = files(
  'answers.c',
  'batch.c',
  'cache-trials.c',
  'collect.c',
  'device-choice.c',
  'giving-up.c',
  'hangs.c',
  'imports.c',
  'libraries-@0@.c'.format(os),
  'logins-@0@.c'.format(os),
  'repeats.c',
  'trial.c',
  'trials.c',
  'variable-trials.c',
  'watch-log.c',
)
if os == 'linux'
  sources += files('login-edits.c', 'login-trials.c', 'tracing.c')
endif
