watcher_sources = files('debugger.c', 'log.c', 'main.c')
