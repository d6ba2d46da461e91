sources = files('explain.c', 'recognize.c', 'traits.c')
