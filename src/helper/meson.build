sources = files('main.c')

# These take the place of the library's tables.
sources += files('../apply/action.c', '../apply/change-table.c')
