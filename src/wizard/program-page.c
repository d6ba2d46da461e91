#include "wizard/program-page.h"

#include "wizard/rows.h"

struct _WizardProgramPage {
    AdwBin parent;
    GtkTextView *message;
};

G_DEFINE_FINAL_TYPE(WizardProgramPage, wizard_program_page, ADW_TYPE_BIN)

static void on_paste(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED)
{
    GtkTextView *message = WIZARD_PROGRAM_PAGE(widget)->message;
    gtk_widget_grab_focus(GTK_WIDGET(message));
    gtk_text_buffer_paste_clipboard(gtk_text_view_get_buffer(message), gtk_widget_get_clipboard(widget), NULL, TRUE);
}

static void wizard_program_page_class_init(WizardProgramPageClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget, "program.paste", NULL, on_paste);
    gtk_widget_class_set_template_from_resource(widget, WIZARD_RESOURCES "program-page.ui");
    gtk_widget_class_bind_template_child(widget, WizardProgramPage, message);
}

static void wizard_program_page_init(WizardProgramPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *wizard_program_page_get_paste_box(const WizardProgramPage *self)
{
    return GTK_WIDGET(self->message);
}

char *wizard_program_page_get_message(const WizardProgramPage *self)
{
    char *text = NULL;
    g_object_get(gtk_text_view_get_buffer(self->message), "text", &text, NULL);
    return text;
}
