#include "wizard/verify-page.h"

#include "wizard/badge.h"
#include "wizard/rows.h"

#define VERDICT_BADGE 64

struct _WizardVerifyPage {
    AdwBin parent;
    AdwBin *sign;
    GtkLabel *heading;
    GtkLabel *lead;
    GtkListBox *devices;
    GtkListBox *findings;
};

G_DEFINE_FINAL_TYPE(WizardVerifyPage, wizard_verify_page, ADW_TYPE_BIN)

static void wizard_verify_page_class_init(WizardVerifyPageClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, WIZARD_RESOURCES "verify-page.ui");
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, sign);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, heading);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, lead);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, devices);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, findings);
}

static void wizard_verify_page_init(WizardVerifyPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void add_device(const WizardVerifyPage *self, const OcsDevice *device)
{
    static const WizardBadge badges[] = {[OCS_TEST_NOT_RUN] = WIZARD_BADGE_WARNING,
                                         [OCS_TEST_PASSED] = WIZARD_BADGE_GOOD,
                                         [OCS_TEST_FAILED] = WIZARD_BADGE_BAD,
                                         [OCS_TEST_UNCHECKED] = WIZARD_BADGE_WARNING};
    g_autofree char *details = ocs_device_describe(device);
    GtkBox *texts =
        wizard_list_add(self->devices, wizard_badge_new(badges[device->test], WIZARD_ROW_BADGE), device->name, details);
    gtk_box_append(texts, wizard_label_new(ocs_test_describe(device->test), NULL));
}

void wizard_verify_page_show(WizardVerifyPage *self, const OcsReport *report)
{
    static const WizardBadge badges[] = {[OCS_VERDICT_FAILING] = WIZARD_BADGE_BAD,
                                         [OCS_VERDICT_GPU] = WIZARD_BADGE_GOOD,
                                         [OCS_VERDICT_CPU_ONLY] = WIZARD_BADGE_GOOD,
                                         [OCS_VERDICT_RESTART] = WIZARD_BADGE_NOTE,
                                         [OCS_VERDICT_UNCHECKED] = WIZARD_BADGE_WARNING};
    adw_bin_set_child(self->sign, wizard_badge_new(badges[report->verdict], VERDICT_BADGE));
    gtk_label_set_text(self->heading, ocs_report_headline(report));
    gtk_label_set_text(self->lead, ocs_report_advice(report));
    wizard_list_clear(self->devices);
    OCS_EACH (const OcsDevice, device, report->facts->probe->devices)
        add_device(self, device);
    wizard_list_clear(self->findings);
    wizard_list_add_findings(self->findings, report, OCS_NOTE);
}

void wizard_verify_page_begin_measuring(WizardVerifyPage *self)
{
    adw_bin_set_child(self->sign, wizard_spinner_new());
}
