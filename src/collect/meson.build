sources = files('answers.c', 'batch.c', 'collect.c', 'imports.c', 'trials.c')
