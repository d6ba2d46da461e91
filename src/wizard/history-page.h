/* The fixes made on this computer, and the log of this window. */
#pragma once

#include <adwaita.h>

#define WIZARD_TYPE_HISTORY_PAGE (wizard_history_page_get_type())
G_DECLARE_FINAL_TYPE(WizardHistoryPage, wizard_history_page, WIZARD, HISTORY_PAGE, AdwBin)

void wizard_history_page_show(WizardHistoryPage *self, const GPtrArray *runs);
void wizard_history_page_add_log(WizardHistoryPage *self, const char *line);
