/* The verdict, a picture that a device computed, and each device's results. */
#pragma once

#include "model/report.h"

#include <adwaita.h>

#define WIZARD_TYPE_VERIFY_PAGE (wizard_verify_page_get_type())
G_DECLARE_FINAL_TYPE(WizardVerifyPage, wizard_verify_page, WIZARD, VERIFY_PAGE, AdwBin)

void wizard_verify_page_show(WizardVerifyPage *self, const OcsReport *report);
/* Shown until the next report. */
void wizard_verify_page_begin_measuring(WizardVerifyPage *self);
const char *wizard_verify_page_get_heading(const WizardVerifyPage *self);
