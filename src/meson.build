subdir('embedded')

model_sources = files(
  'model/app.c',
  'model/catalog.c',
  'model/document.c',
  'model/error.c',
  'model/facts.c',
  'model/files.c',
  'model/finding.c',
  'model/hardware.c',
  'model/icd-file.c',
  'model/image.c',
  'model/installation.c',
  'model/knowledge.c',
  'model/markdown.c',
  'model/pe-file.c',
  'model/probe.c',
  'model/progress.c',
  'model/proof.c',
  'model/protection.c',
  'model/record.c',
  'model/redact.c',
  'model/report.c',
  'model/run.c',
  'model/script.c',
  'model/search-path.c',
  'model/step.c',
  'model/text.c',
)
linux_sources = files(
  'os/linux/apps.c',
  'os/linux/child.c',
  'os/linux/command.c',
  'os/linux/connection.c',
  'os/linux/elf-file.c',
  'os/linux/environment.c',
  'os/linux/hardware.c',
  'os/linux/install.c',
  'os/linux/linker.c',
  'os/linux/loaders.c',
  'os/linux/manager-apt.c',
  'os/linux/manager-pacman.c',
  'os/linux/manager-rpm.c',
  'os/linux/manager.c',
  'os/linux/package-files.c',
  'os/linux/package-size.c',
  'os/linux/packages.c',
  'os/linux/paths.c',
  'os/linux/permissions.c',
  'os/linux/registrations.c',
  'os/linux/runtimes.c',
  'os/linux/sandbox.c',
  'os/linux/sdk.c',
  'os/linux/state.c',
  'os/linux/steps.c',
  'os/linux/system.c',
  'os/linux/user.c',
)
windows_sources = files(
  'os/windows/adapters.c',
  'os/windows/apps.c',
  'os/windows/child.c',
  'os/windows/connection.c',
  'os/windows/environment.c',
  'os/windows/folders.c',
  'os/windows/install.c',
  'os/windows/linker.c',
  'os/windows/loaders.c',
  'os/windows/packages.c',
  'os/windows/paths.c',
  'os/windows/permissions.c',
  'os/windows/proxy.c',
  'os/windows/registrations.c',
  'os/windows/registry.c',
  'os/windows/runtimes.c',
  'os/windows/sdk.c',
  'os/windows/state.c',
  'os/windows/steps.c',
  'os/windows/system.c',
  'os/windows/trust.c',
  'os/windows/win32.c',
)
core_sources = files(
  'apply/apply.c',
  'apply/changes.c',
  'apply/download.c',
  'apply/journal.c',
  'apply/request.c',
  'apply/tree.c',
  'apply/undo.c',
  'os/app-steps.c',
  'os/imports.c',
  'os/portable.c',
  'os/verify.c',
)
engine_sources = files(
  'app/app.c',
  'app/jar.c',
  'app/load.c',
  'app/locate.c',
  'app/mentions.c',
  'app/own-loader.c',
  'app/scan.c',
  'collect/answers.c',
  'collect/batch.c',
  'collect/collect.c',
  'collect/trials.c',
  'diagnose/blame.c',
  'diagnose/diagnose.c',
  'diagnose/findings.c',
  'diagnose/offer-step.c',
  'diagnose/offer.c',
  'diagnose/plan.c',
  'diagnose/proposals.c',
  'diagnose/rule-app-loader.c',
  'diagnose/rule-app.c',
  'diagnose/rule-cache.c',
  'diagnose/rule-coexistence.c',
  'diagnose/rule-gpu-access.c',
  'diagnose/rule-gpus.c',
  'diagnose/rule-kernels.c',
  'diagnose/rule-loader.c',
  'diagnose/rule-registrations.c',
  'diagnose/rule-runtimes.c',
  'diagnose/rule-search-path.c',
  'diagnose/rule-unregistered.c',
  'diagnose/rule-variables.c',
  'diagnose/rule-windows.c',
  'engine/changer.c',
  'engine/downloads.c',
  'engine/engine.c',
  'engine/explain.c',
  'engine/fix.c',
  'engine/history.c',
  'explain/explain.c',
  'explain/recognize.c',
  'explain/traits.c',
  'fetch/fetch.c',
  'fetch/transfer.c',
  'sdk/build.c',
  'sdk/compilers.c',
  'sdk/faults.c',
  'sdk/import-library.c',
  'sdk/inspect.c',
  'sdk/project.c',
  'sdk/records.c',
  'sdk/sdk.c',
  'sdk/supply.c',
  'sdk/tool.c',
  'sdk/visual-studio.c',
)
cli_sources = files(
  'cli/check.c',
  'cli/download.c',
  'cli/explain.c',
  'cli/fix.c',
  'cli/history.c',
  'cli/main.c',
  'cli/print.c',
  'cli/sdk.c',
  'cli/terminal.c',
  'cli/verify.c',
)
wizard_sources = files(
  'wizard/apply-page.c',
  'wizard/badge.c',
  'wizard/check-page.c',
  'wizard/chooser.c',
  'wizard/device-card.c',
  'wizard/explain-page.c',
  'wizard/history-page.c',
  'wizard/job.c',
  'wizard/main.c',
  'wizard/navigation.c',
  'wizard/program-page.c',
  'wizard/review-page.c',
  'wizard/rows.c',
  'wizard/sdk-job.c',
  'wizard/sdk-window.c',
  'wizard/verify-page.c',
  'wizard/window.c',
  'wizard/work.c',
)
probe_sources = files(
  'probe/api.c',
  'probe/channel.c',
  'probe/devices.c',
  'probe/kernel-test.c',
  'probe/main.c',
  'probe/session.c',
  'probe/speed.c',
  'probe/test-accuracy.c',
  'probe/test-exact.c',
  'probe/test-memory.c',
  'probe/tests.c',
)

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
