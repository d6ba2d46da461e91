#include "wizard/review-page.h"

#include "apply/action.h"
#include "base/text.h"
#include "report/summary.h"
#include "wizard/rows.h"

#include "report/standing.h"
#include <glib/gi18n.h>

struct _WizardReviewPage {
    AdwBin parent;
    GtkLabel *heading;
    GtkLabel *lead;
    GtkListBox *findings;
    GtkListBox *steps;
    GtkCheckButton *test; /* or NULL */
    GPtrArray *approved;
};

G_DEFINE_FINAL_TYPE(WizardReviewPage, wizard_review_page, ADW_TYPE_BIN)

static void finalize(GObject *object)
{
    g_ptr_array_unref(WIZARD_REVIEW_PAGE(object)->approved);
    G_OBJECT_CLASS(wizard_review_page_parent_class)->finalize(object);
}

static void wizard_review_page_class_init(WizardReviewPageClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("choice-changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget, WIZARD_RESOURCES "review-page.ui");
    gtk_widget_class_bind_template_child(widget, WizardReviewPage, heading);
    gtk_widget_class_bind_template_child(widget, WizardReviewPage, lead);
    gtk_widget_class_bind_template_child(widget, WizardReviewPage, findings);
    gtk_widget_class_bind_template_child(widget, WizardReviewPage, steps);
}

static void wizard_review_page_init(WizardReviewPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->approved = ocs_strings_new();
}

static void on_toggled(GtkCheckButton *tick, WizardReviewPage *self)
{
    const char *key = g_object_get_data(G_OBJECT(tick), "step");
    guint position = 0;
    if (gtk_check_button_get_active(tick))
        ocs_strings_add(self->approved, key);
    else if (g_ptr_array_find_with_equal_func(self->approved, key, g_str_equal, &position))
        g_ptr_array_remove_index(self->approved, position);
    g_signal_emit_by_name(self, "choice-changed");
}

static void add_step(WizardReviewPage *self, const OcsStep *step)
{
    GtkWidget *tick = gtk_check_button_new();
    g_autofree char *name = ocs_text_printable(step->summary);
    gtk_accessible_update_property(GTK_ACCESSIBLE(tick), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    g_object_set_data_full(G_OBJECT(tick), "step", ocs_step_key(step), g_free);
    g_signal_connect(tick, "toggled", G_CALLBACK(on_toggled), self);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(tick), !step->driver);

    g_autofree char *details = ocs_strings_join(step->details, "\n");
    g_autofree char *subtitle = g_strjoin(*details ? "\n" : "", details, ocs_undo_describe(step->undo), NULL);
    GtkBox *texts = wizard_list_add(self->steps, tick, step->summary, subtitle);
    if (!step->driver)
        return;
    GtkWidget *consent = wizard_label_new("", "warning");
    gtk_label_set_text_with_mnemonic(GTK_LABEL(consent), _("This is a graphics _driver. Tick the box to allow it."));
    gtk_label_set_mnemonic_widget(GTK_LABEL(consent), tick);
    gtk_widget_set_visible(consent, TRUE);
    gtk_box_append(texts, consent);
}

void wizard_review_page_show(WizardReviewPage *self, const OcsReport *report, const GPtrArray *steps, gboolean further)
{
    const gboolean works = ocs_report_works(report);
    if (further)
        gtk_label_set_text(self->heading, _("There is more to fix"));
    else
        gtk_label_set_text(self->heading,
                           works ? _("OpenCL works, but could be sturdier") : ocs_report_headline(report));
    g_autofree char *promise =
        g_strdup_printf(ngettext("%u change is listed below. Nothing changes until you press Fix.",
                                 "%u changes are listed below. Nothing changes until you press Fix.", steps->len),
                        steps->len);
    gtk_label_set_text(self->lead, steps->len ? promise : ocs_report_advice(report));

    wizard_list_clear(self->findings);
    wizard_list_add_findings(self->findings, report, works ? OCS_WARNING : OCS_PROBLEM);
    wizard_list_clear(self->steps);
    g_ptr_array_set_size(self->approved, 0);
    OCS_EACH (const OcsStep, step, steps)
        add_step(self, step);
    g_autofree char *test = steps->len && !further ? ocs_report_offer_self_test(report) : NULL;
    self->test = test ? g_object_new(GTK_TYPE_CHECK_BUTTON, "active", TRUE, NULL) : NULL;
    if (test) {
        gtk_accessible_update_property(GTK_ACCESSIBLE(self->test), GTK_ACCESSIBLE_PROPERTY_LABEL, test, -1);
        wizard_list_add(self->steps, GTK_WIDGET(self->test), test, "");
    }
}

GPtrArray *wizard_review_page_get_approved(const WizardReviewPage *self)
{
    GPtrArray *approved = ocs_strings_new();
    ocs_strings_add_all(approved, self->approved);
    return approved;
}

const char *wizard_review_page_get_heading(const WizardReviewPage *self)
{
    return gtk_label_get_text(self->heading);
}

gboolean wizard_review_page_wants_test(const WizardReviewPage *self)
{
    return self->test && gtk_check_button_get_active(self->test);
}
