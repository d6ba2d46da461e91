/* The shell: it orders the pages, starts the jobs, and derives the buttons from where things stand. */
#pragma once

#include <adwaita.h>

#define WIZARD_TYPE_WINDOW (wizard_window_get_type())
G_DECLARE_FINAL_TYPE(WizardWindow, wizard_window, WIZARD, WINDOW, AdwApplicationWindow)

/* It starts checking at once. With `verify`, it ends on the Verify page whatever the result. `app` may be NULL. */
GtkWindow *wizard_window_new(GtkApplication *application, gboolean verify, const char *app);
