sources = files(
  'app.c',
  'catalog.c',
  'facts.c',
  'finding.c',
  'hardware.c',
  'installation.c',
  'knowledge.c',
  'probe.c',
  'proof.c',
  'report.c',
  'run.c',
  'step.c',
)
