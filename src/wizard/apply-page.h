/* Changes under way, and the reason where they stop. */
#pragma once

#include "base/progress.h"

#include <adwaita.h>

#define WIZARD_TYPE_APPLY_PAGE (wizard_apply_page_get_type())
G_DECLARE_FINAL_TYPE(WizardApplyPage, wizard_apply_page, WIZARD, APPLY_PAGE, AdwBin)

void wizard_apply_page_begin(WizardApplyPage *self, const char *heading, const char *first_activity);
void wizard_apply_page_add_activity(WizardApplyPage *self, const char *text);
void wizard_apply_page_add_log(WizardApplyPage *self, const char *line);
void wizard_apply_page_set_transfer(WizardApplyPage *self, double fraction, const char *text);
/* `page` is where the file can be had by hand, or "". */
void wizard_apply_page_fail(WizardApplyPage *self, const char *heading, const char *reason, const char *outcome,
                            const char *page);
const char *wizard_apply_page_get_heading(const WizardApplyPage *self);
