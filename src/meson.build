subdir('embedded')

foreach name, patterns : {
  'model': 'model/*.c',
  'linux': 'os/linux/*.c',
  'windows': 'os/windows/*.c',
  'core': 'os/*.c apply/*.c',
  'engine': 'collect/*.c diagnose/*.c fetch/*.c engine/*.c sdk/*.c app/*.c explain/*.c',
  'cli': 'cli/*.c',
  'wizard': 'wizard/*.c',
  'probe': 'probe/*.c',
}
  listing = run_command('sh', '-c', 'ls ' + patterns + ' | grep -v probe/system-', check: false)
  set_variable(name + '_sources', files(listing.stdout().split()))
endforeach

source_root = declare_dependency(include_directories: '.')
jansson = dependency('jansson', version: '>= 2.13')

header_arguments = get_option('opencl_headers') == '' ? [] : ['-isystem', get_option('opencl_headers')]
cc.has_header('CL/cl_icd.h', args: header_arguments, required: true)
probe_sources += [files('probe/system-@0@.c'.format(os)), embedded_kernels]
probe_dependencies = [
  source_root,
  jansson,
  cc.find_library('m'),
  declare_dependency(compile_args: header_arguments),
  # On Windows it brings no DLL of its own into a runtime's process.
  os == 'windows' ? declare_dependency(link_args: '-static') : dependency('dl'),
]
if get_option('probe_only')
  subdir_done()
endif

# All that the helper links: no GTK, no libcurl, no OpenCL.
core_dependencies = [source_root, jansson, dependency('glib-2.0', version: '>= 2.74'), dependency('libarchive')]
if os == 'windows'
  core_sources += windows_sources
  foreach name : ['intl', 'bcrypt', 'cfgmgr32', 'crypt32', 'ntdll', 'powrprof', 'setupapi', 'userenv', 'uuid', 'winhttp', 'wintrust']
    core_dependencies += cc.find_library(name)
  endforeach
else
  core_sources += linux_sources
  core_dependencies += [dependency('libelf'), dependency('nettle')]
endif
core = declare_dependency(
  dependencies: core_dependencies,
  link_with: static_library(
    'core',
    model_sources + core_sources,
    embedded_data,
    dependencies: core_dependencies,
  ),
)

engine_dependencies = [core, dependency('libcurl', version: '>= 7.85')]
engine = declare_dependency(
  dependencies: engine_dependencies,
  link_with: static_library('engine', engine_sources, embedded_data, dependencies: engine_dependencies),
)
