login_sources = files('main.c', 'pam.c', 'answer.c')
rehearsal_sources = files('rehearsal.c', 'answer.c')
