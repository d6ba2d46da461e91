/* The pieces that pages are made of. Text is only ever set as text, never as markup. */
#pragma once

#include "model/report.h"

#include <gtk/gtk.h>

#define WIZARD_RESOURCES "/org/openclsetup/OpenCLSetup/"
#define WIZARD_ROW_BADGE 20

void wizard_label_set(GtkLabel *label, const char *text);
GtkWidget *wizard_label_new(const char *text, const char *style);
GtkWidget *wizard_spinner_new(void);
GtkWidget *wizard_link_new(const char *page);

/* A sign, a title and a line below it. Returns the box under the title, for more. */
GtkBox *wizard_list_add(GtkListBox *list, GtkWidget *sign, const char *title, const char *subtitle);
GtkWidget *wizard_selectable(GtkWidget *label);
void wizard_box_add_details(GtkBox *texts, const char *details);
void wizard_log_append(GtkTextView *log, const char *line);
/* An empty list is hidden. */
void wizard_list_clear(GtkListBox *list);
