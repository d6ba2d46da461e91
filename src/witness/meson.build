witness_sources = files('calls.c', 'log.c', 'notes.c', 'system-@0@.c'.format(os))
if os == 'linux'
  witness_sources += files('crash-linux.c')
endif
