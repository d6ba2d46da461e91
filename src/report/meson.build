sources = files('markdown.c', 'redact.c', 'summary.c')
