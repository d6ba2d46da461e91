/* Where a program is chosen, or its error message pasted. */
#pragma once

#include <adwaita.h>

#define WIZARD_TYPE_PROGRAM_PAGE (wizard_program_page_get_type())
G_DECLARE_FINAL_TYPE(WizardProgramPage, wizard_program_page, WIZARD, PROGRAM_PAGE, AdwBin)

GtkWidget *wizard_program_page_get_paste_box(const WizardProgramPage *self);
char *wizard_program_page_get_message(const WizardProgramPage *self);
