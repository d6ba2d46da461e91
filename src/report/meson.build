sources = files('markdown.c', 'pasted.c', 'redact.c', 'summary.c')
