#pragma once

#include "model/report.h"

#include <gtk/gtk.h>

/* A row for each program, with the buttons that apply to it. */
void wizard_list_add_programs(GtkListBox *list, const OcsReport *report);
