foreach name : ['model', 'programs'] + (os == 'windows' ? ['windows'] : [])
  test(name, executable('test-' + name, 'unit/test-@0@.c'.format(name), dependencies: layers['sdk']), protocol: 'tap')
endforeach

if os == 'linux'
  test(
    'corpus',
    executable('test-corpus', 'fuzz/test-corpus.c', 'fuzz/targets.c', dependencies: layers['sdk']),
    env: {'G_TEST_SRCDIR': meson.current_source_dir(), 'G_TEST_BUILDDIR': meson.current_build_dir()},
    timeout: 600,
  )
endif
if get_option('fuzzer')
  executable('fuzzer', 'fuzz/fuzzer.c', 'fuzz/targets.c', dependencies: layers['sdk'], link_args: '-fsanitize=fuzzer')
endif
