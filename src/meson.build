# See base/late.h. The portable build carries its own copies.
loads_late = os == 'linux' and not get_option('prefer_static')
source_root = declare_dependency(include_directories: '.', compile_args: loads_late ? '-DOCS_LOADS_LATE' : [])
jansson = dependency('jansson', version: '>= 2.13')

subdir('generated')
subdir('probe')
subdir('witness')
subdir('watcher')
subdir('login')
if get_option('probe_only')
  subdir_done()
endif

# Each folder is a library that may use those before it. It sets `sources`, and in `needs` any library from outside.
layers = {}
below = declare_dependency(dependencies: source_root, sources: generated_headers)
foreach layer : fs.read('layers.txt').split()
  needs = []
  subdir(layer)
  if layer in ['helper', 'cli', 'wizard', 'installer']
    set_variable(layer + '_sources', sources)
  else
    library = static_library(layer, sources, dependencies: [below, needs])
    below = declare_dependency(dependencies: [below, needs], link_with: library)
    layers += {layer: below}
  endif
endforeach
