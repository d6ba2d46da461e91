/* Set Up for Development: a window of its own, over the wizard's. */
#pragma once

#include <adwaita.h>

#define WIZARD_TYPE_SDK_WINDOW (wizard_sdk_window_get_type())
G_DECLARE_FINAL_TYPE(WizardSdkWindow, wizard_sdk_window, WIZARD, SDK_WINDOW, AdwWindow)

void wizard_sdk_window_present(GtkWindow *parent);
