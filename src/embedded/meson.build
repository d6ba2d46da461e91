embed = find_program(meson.project_source_root() / 'build-aux' / 'embed.py')
foreach group, patterns : {'data': '*.json *.tsv starter/*', 'kernels': 'kernels/*'}
  headers = []
  foreach path : run_command('sh', '-c', 'cd ../../data; ls ' + patterns, check: false).stdout().split()
    headers += custom_target(
      input: meson.project_source_root() / 'data' / path,
      output: '@PLAINNAME@.h',
      command: [embed, '@INPUT@', '@OUTPUT@'],
    )
  endforeach
  set_variable('embedded_' + group, headers)
endforeach
