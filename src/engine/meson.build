sources = files('changer.c', 'downloads.c', 'engine.c', 'explain.c', 'fix.c', 'history.c')
