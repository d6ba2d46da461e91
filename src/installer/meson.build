sources = files('actions.c')
