#include "wizard/verify-page.h"

#include "report/summary.h"
#include "wizard/badge.h"
#include "wizard/device-card.h"
#include "wizard/rows.h"

#include "report/standing.h"
#include "wizard/finding-rows.h"
#include "wizard/program-rows.h"
#include <glib/gi18n.h>

#define VERDICT_BADGE 48

struct _WizardVerifyPage {
    AdwBin parent;
    GtkBox *parts;
    GtkWidget *verdict;
    AdwBin *sign;
    GtkLabel *heading;
    GtkLabel *lead;
    GtkWidget *proof;
    GtkWidget *showcase;
    GtkPicture *picture;
    GtkLabel *caption;
    GtkWidget *measuring;
    GtkListBox *devices;
    GtkListBox *findings;
    GtkListBox *programs;
};

G_DEFINE_FINAL_TYPE(WizardVerifyPage, wizard_verify_page, ADW_TYPE_BIN)

static void wizard_verify_page_class_init(WizardVerifyPageClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, WIZARD_RESOURCES "verify-page.ui");
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, parts);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, verdict);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, sign);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, heading);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, lead);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, proof);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, showcase);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, picture);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, caption);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, measuring);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, devices);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, findings);
    gtk_widget_class_bind_template_child(widget, WizardVerifyPage, programs);
}

static void wizard_verify_page_init(WizardVerifyPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

/* The first GPU that drew the picture, or else the first device that did. */
static const OcsDevice *find_painter(const OcsProbe *probe)
{
    const OcsDevice *painter = NULL;
    OCS_EACH (const OcsDevice, device, probe->devices) {
        const gboolean better = !painter || (device->type == OCS_DEVICE_GPU && painter->type != OCS_DEVICE_GPU);
        if (g_bytes_get_size(device->picture) && better)
            painter = device;
    }
    return painter;
}

static void show_picture(const WizardVerifyPage *self, const OcsDevice *painter)
{
    gtk_widget_set_visible(self->showcase, painter != NULL);
    if (!painter)
        return;
    g_autoptr(GdkTexture) texture = gdk_memory_texture_new(OCS_PICTURE_SIDE, OCS_PICTURE_SIDE, GDK_MEMORY_R8G8B8,
                                                           painter->picture, (gsize)3 * OCS_PICTURE_SIDE);
    g_autofree char *caption = painter->type == OCS_DEVICE_CPU
                                   ? g_strdup(_("The processor just computed this. Every pixel is right."))
                                   : g_strdup_printf(_("%s just computed this. Every pixel is right."), painter->name);
    gtk_picture_set_paintable(self->picture, GDK_PAINTABLE(texture));
    gtk_picture_set_alternative_text(self->picture, ocs_function_describe(OCS_FUNCTION_PICTURE));
    wizard_label_set(self->caption, caption);
}

static void set_measuring(const WizardVerifyPage *self, gboolean measuring)
{
    gtk_widget_set_visible(self->measuring, measuring);
}

void wizard_verify_page_show(WizardVerifyPage *self, const OcsReport *report)
{
    static const WizardBadge badges[] = {[OCS_VERDICT_FAILING] = WIZARD_BADGE_BAD,
                                         [OCS_VERDICT_GPU] = WIZARD_BADGE_GOOD,
                                         [OCS_VERDICT_CPU_ONLY] = WIZARD_BADGE_GOOD,
                                         [OCS_VERDICT_RESTART] = WIZARD_BADGE_NOTE,
                                         [OCS_VERDICT_UNCHECKED] = WIZARD_BADGE_WARNING};
    const OcsProbe *probe = report->facts->probe;
    const OcsStanding *failing = wizard_find_failing_program(report);
    const WizardBadge badge = failing                                                      ? WIZARD_BADGE_WARNING
                              : ocs_report_works(report) && ocs_report_is_unproved(report) ? WIZARD_BADGE_NOTE
                                                                                           : badges[report->verdict];
    g_autofree char *heading = failing ? g_strdup_printf(_("OpenCL works, but not for %s"), failing->name)
                                       : g_strdup(ocs_report_headline(report));
    adw_bin_set_child(self->sign, wizard_badge_new(badge, VERDICT_BADGE));
    wizard_label_set(self->heading, heading);
    gtk_label_set_text(self->lead, ocs_report_advice(report));

    gtk_widget_set_visible(self->proof, probe->devices->len > 0);
    show_picture(self, ocs_report_works(report) ? find_painter(probe) : NULL);
    set_measuring(self, FALSE);
    wizard_list_clear(self->devices);
    OCS_EACH (const OcsDevice, device, probe->devices)
        wizard_list_add_device(self->devices, device, probe);

    wizard_list_clear(self->findings);
    wizard_list_add_findings(self->findings, report, OCS_NOTE);
    /* A problem must not wait below the edge of the window. */
    gtk_box_reorder_child_after(self->parts, GTK_WIDGET(self->findings),
                                ocs_report_works(report) ? self->proof : self->verdict);
    wizard_list_clear(self->programs);
    wizard_list_add_programs(self->programs, report);
    g_autofree char *urgent = ocs_report_mention_programs(report);
    gtk_box_reorder_child_after(self->parts, GTK_WIDGET(self->programs),
                                ocs_report_works(report) && (urgent || *report->facts->app->path) ? self->verdict
                                                                                                  : self->proof);
}

void wizard_verify_page_begin_measuring(WizardVerifyPage *self)
{
    set_measuring(self, TRUE);
}

const char *wizard_verify_page_get_heading(const WizardVerifyPage *self)
{
    return gtk_label_get_text(self->heading);
}
