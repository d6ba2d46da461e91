translations = meson.project_source_root() / 'po'
datadir = get_option('datadir')

i18n.merge_file(
  input: configure_file(
    input: app_id + '.policy.in',
    output: app_id + '.policy.in',
    configuration: {'HELPER': get_option('prefix') / libexec / 'opencl-setup-helper'},
  ),
  output: app_id + '.policy',
  po_dir: translations,
  # For its/: polkit's own rules for gettext come only with its daemon.
  data_dirs: meson.current_source_dir(),
  install: true,
  install_dir: datadir / 'polkit-1' / 'actions',
)

install_man('opencl-setup.1')
install_data('completions/opencl-setup', install_dir: datadir / 'bash-completion' / 'completions')
install_data('completions/_opencl-setup', install_dir: datadir / 'zsh' / 'site-functions')
install_data('completions/opencl-setup.fish', install_dir: datadir / 'fish' / 'vendor_completions.d')

if get_option('wizard')
  i18n.merge_file(
    input: app_id + '.desktop.in',
    output: app_id + '.desktop',
    type: 'desktop',
    po_dir: translations,
    install: true,
    install_dir: datadir / 'applications',
  )
  i18n.merge_file(
    input: app_id + '.metainfo.xml.in',
    output: app_id + '.metainfo.xml',
    po_dir: translations,
    install: true,
    install_dir: datadir / 'metainfo',
  )
  install_data(app_id + '.svg', install_dir: datadir / 'icons' / 'hicolor' / 'scalable' / 'apps')
  install_man('opencl-setup-wizard.1')
endif
