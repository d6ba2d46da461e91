embed = find_program(meson.project_source_root() / 'build-aux' / 'embed.py')
groups = {
  'data': [
    'catalog.json',
    'knowledge.json',
    'gpu-families.tsv',
    'starter/CMakeLists.txt',
    'starter/OpenCL.def',
    'starter/meson.build',
    'starter/starter.c',
  ],
  'kernels': [
    'kernels/functions.cl',
    'kernels/julia.cl',
    'kernels/mix.cl',
    'kernels/speed.cl',
  ],
}
foreach group, paths : groups
  headers = []
  foreach path : paths
    headers += custom_target(
      input: meson.project_source_root() / 'data' / path,
      output: '@PLAINNAME@.h',
      command: [embed, '@INPUT@', '@OUTPUT@'],
    )
  endforeach
  set_variable('embedded_' + group, headers)
endforeach

findings_table = meson.project_source_root() / 'data' / 'findings.tsv'
generated_headers = embedded_data + custom_target(
  input: findings_table,
  output: 'findings.h',
  command: [find_program(meson.project_source_root() / 'build-aux' / 'findings.py'), 'header', '@OUTPUT@'],
)

# The table of steps, and that of changes.
foreach folder, macro : {'actions': 'OCS_EACH_ACTION(X)', 'changes': 'OCS_EACH_CHANGE(X)'}
  entries = []
  foreach kind : fs.read('../apply/kinds.txt').split()
    if kind.startswith(folder + '/')
      entries += 'X(@0@)'.format(fs.name(kind).underscorify())
    endif
  endforeach
  configure_file(output: folder + '.h', configuration: {macro: ' '.join(entries)})
endforeach
