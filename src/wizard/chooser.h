#pragma once

#include <gtk/gtk.h>

/* Asks for a file with the system's dialog. `chosen` is called only if one is picked. */
void wizard_choose_file(GtkWindow *window, const char *title, gboolean folder,
                        void (*chosen)(GtkWindow *window, const char *path));
