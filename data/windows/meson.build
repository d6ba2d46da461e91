# The description is the name that the Task Manager and the UAC prompt show.
foreach program, description : {
  'wizard': 'OpenCL Setup',
  'cli': 'OpenCL Setup for the command line',
  'helper': 'OpenCL Setup helper',
  'installing': 'OpenCL Setup installation',
  'probe': 'OpenCL Setup probe',
  'watcher': 'OpenCL Setup watcher, which follows how a program uses OpenCL',
  'witness': 'OpenCL Setup library that reports the OpenCL calls of a watched program',
}
  script = configure_file(
    input: 'program.rc.in',
    output: program + '.rc',
    configuration: {
      'DESCRIPTION': description,
      'IS_PROGRAM': program == 'witness' ? 0 : 1,
      'VERSION': meson.project_version(),
      'NUMBERS': meson.project_version().replace('.', ','),
    },
  )
  resources += {
    program: import('windows').compile_resources(
      script,
      include_directories: include_directories('.'),
      depend_files: ['opencl-setup.ico', 'program.manifest'],
    ),
  }
endforeach
