# The description is the name that the Task Manager and the UAC prompt show.
foreach program, description : {
  'wizard': 'OpenCL Setup',
  'cli': 'OpenCL Setup for the command line',
  'helper': 'OpenCL Setup helper',
  'installing': 'OpenCL Setup installation',
  'probe': 'OpenCL Setup probe',
}
  script = configure_file(
    input: 'program.rc.in',
    output: program + '.rc',
    configuration: {
      'DESCRIPTION': description,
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
