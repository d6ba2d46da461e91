sources = files('fetch.c', 'transfer.c')
needs = [dependency('libcurl', version: '>= 7.85')]
