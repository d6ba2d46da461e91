sources = files('fetch.c', 'transfer.c')
libcurl = dependency('libcurl', version: '>= 7.85')
needs = [libcurl.partial_dependency(compile_args: true, link_args: not loads_late, links: not loads_late)]
