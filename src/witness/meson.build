witness_sources = files('calls.c', 'choice.c', 'details.c', 'layer.c', 'log.c', 'notes.c', 'other-apis.c', 'system-@0@.c'.format(os))
if os == 'linux'
  witness_sources += files('crash-linux.c', 'threads-linux.c')
endif
