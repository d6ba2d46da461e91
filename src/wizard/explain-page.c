#include "wizard/explain-page.h"

#include "base/text.h"
#include "report/summary.h"
#include "wizard/badge.h"
#include "wizard/rows.h"

#include <glib/gi18n.h>

struct _WizardExplainPage {
    AdwBin parent;
    GtkLabel *heading;
    GtkLabel *lead;
    GtkListBox *causes;
    GtkWidget *ruled_out_expander;
    GtkLabel *ruled_out;
};

G_DEFINE_FINAL_TYPE(WizardExplainPage, wizard_explain_page, ADW_TYPE_BIN)

static void wizard_explain_page_class_init(WizardExplainPageClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, WIZARD_RESOURCES "explain-page.ui");
    gtk_widget_class_bind_template_child(widget, WizardExplainPage, heading);
    gtk_widget_class_bind_template_child(widget, WizardExplainPage, lead);
    gtk_widget_class_bind_template_child(widget, WizardExplainPage, causes);
    gtk_widget_class_bind_template_child(widget, WizardExplainPage, ruled_out_expander);
    gtk_widget_class_bind_template_child(widget, WizardExplainPage, ruled_out);
}

static void wizard_explain_page_init(WizardExplainPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void add_cause(const WizardExplainPage *self, const OcsExplanation *explanation, const OcsSuspect *cause)
{
    static const WizardBadge badges[] = {WIZARD_BADGE_BAD, WIZARD_BADGE_WARNING, WIZARD_BADGE_NOTE};
    g_autoptr(GPtrArray) findings = ocs_explanation_find(explanation, cause);
    g_autofree char *title = g_strdup_printf(_("%s: %s"), ocs_cause_status_describe(cause->status), cause->title);
    GtkBox *texts = wizard_list_add(self->causes, wizard_badge_new(badges[cause->status], WIZARD_ROW_BADGE), title, "");
    OCS_EACH (const OcsFinding, finding, findings) {
        gtk_box_append(texts, wizard_label_new(finding->title, "dim-label"));
        wizard_box_add_remedy(texts, finding);
    }
    if (findings->len == 0)
        gtk_box_append(texts, wizard_label_new(cause->advice, NULL));
}

void wizard_explain_page_show(WizardExplainPage *self, const OcsExplanation *explanation)
{
    g_autoptr(GPtrArray) meanings = ocs_strings_new();
    OCS_EACH (const OcsMeaning, message, explanation->messages)
        ocs_strings_add(meanings, message->meaning);
    if (!explanation->recognized)
        ocs_strings_add_printf(meanings, "%s\n%s", _("This is what the ordinary check finds:"),
                               ocs_report_headline(explanation->report));
    if (ocs_explanation_wants_program(explanation))
        ocs_strings_add(meanings, _("To narrow it down, go back and choose the program."));
    g_autofree char *lead = ocs_strings_join(meanings, "\n");
    gtk_label_set_text(self->heading, explanation->recognized ? _("What the message means here")
                                                              : _("The message was not recognised"));
    wizard_label_set(self->lead, lead);

    g_autoptr(GPtrArray) ruled_out = ocs_strings_new();
    wizard_list_clear(self->causes);
    OCS_EACH (const OcsSuspect, cause, explanation->causes) {
        if (cause->status == OCS_CAUSE_RULED_OUT)
            ocs_strings_add(ruled_out, cause->title);
        else
            add_cause(self, explanation, cause);
    }
    g_autoptr(GPtrArray) others = ocs_explanation_other_problems(explanation);
    OCS_EACH (const OcsFinding, finding, others)
        wizard_list_add_finding(self->causes, finding);
    g_autofree char *titles = ocs_strings_join(ruled_out, "\n");
    wizard_label_set(self->ruled_out, titles);
    gtk_widget_set_visible(self->ruled_out_expander, ruled_out->len > 0);
}

const char *wizard_explain_page_get_heading(const WizardExplainPage *self)
{
    return gtk_label_get_text(self->heading);
}
