/* Which page is shown, and the buttons that follow from where things stand. */
#include "report/summary.h"
#include "wizard/window-private.h"

#include <glib/gi18n.h>

static const struct {
    const char *name;
    const char *title;
} pages[] = {{"check", N_("Check")},    {"review", N_("Review")},   {"apply", N_("Apply")},
             {"verify", N_("Verify")},  {"program", N_("Program")}, {"explain", N_("Explanation")},
             {"history", N_("History")}};

void wizard_fill_trail(const WizardWindow *self)
{
    for (Page page = PAGE_CHECK; page <= PAGE_VERIFY; page++)
        gtk_box_append(self->trail, gtk_label_new(_(pages[page].title)));
}

static void *add_page(const WizardWindow *self, Page page, GType type)
{
    GtkWidget *widget = g_object_new(type, NULL);
    gtk_stack_add_named(self->stack, widget, pages[page].name);
    return widget;
}

void wizard_build_later_pages(WizardWindow *self)
{
    if (self->review_page)
        return;
    self->review_page = add_page(self, PAGE_REVIEW, WIZARD_TYPE_REVIEW_PAGE);
    self->apply_page = add_page(self, PAGE_APPLY, WIZARD_TYPE_APPLY_PAGE);
    self->verify_page = add_page(self, PAGE_VERIFY, WIZARD_TYPE_VERIFY_PAGE);
    self->program_page = add_page(self, PAGE_PROGRAM, WIZARD_TYPE_PROGRAM_PAGE);
    self->explain_page = add_page(self, PAGE_EXPLAIN, WIZARD_TYPE_EXPLAIN_PAGE);
    self->history_page = add_page(self, PAGE_HISTORY, WIZARD_TYPE_HISTORY_PAGE);
    g_signal_connect_swapped(self->review_page, "choice-changed", G_CALLBACK(wizard_update_buttons), self);
}

OcsRun *wizard_last_undoable(const WizardWindow *self)
{
    for (guint i = self->runs->len; i-- > 0;) {
        if (ocs_run_can_be_undone(self->runs->pdata[i]))
            return self->runs->pdata[i];
    }
    return NULL;
}

/* Warnings are offered only once no problem is left. */
static GPtrArray *plan(const WizardWindow *self)
{
    if (!self->report)
        return ocs_records_new();
    GPtrArray *steps = ocs_plan(
        self->report, &(OcsSelection){.all = ocs_report_works(self->report), .allow_driver = TRUE}, NULL, NULL);
    ocs_plan_resumption(steps, self->report, self->runs);
    return steps;
}

static void set_button(GtkButton *button, const char *label, const char *action)
{
    gtk_widget_set_visible(GTK_WIDGET(button), label != NULL);
    gtk_button_set_label(button, label ? label : "");
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
}

static void set_main_buttons(const WizardWindow *self, gboolean has_steps)
{
    const gboolean works = self->report && ocs_report_works(self->report);
    if (self->page == PAGE_CHECK) {
        set_button(self->main_button, _("_Next"), "wizard.next");
    } else if (self->page == PAGE_PROGRAM) {
        set_button(self->main_button, _("_Explain"), "wizard.explain");
    } else if (self->page == PAGE_REVIEW && has_steps) {
        set_button(self->main_button, _("_Fix"), "wizard.fix");
    } else if (self->page >= PAGE_VERIFY && works) {
        if (has_steps && self->page == PAGE_VERIFY)
            set_button(self->second_button, _("Review _Warnings"), "wizard.review");
        set_button(self->main_button, _("_Close"), "window.close");
    } else if (self->page >= PAGE_VERIFY && has_steps) {
        set_button(self->main_button, _("_Review the Fix"), "wizard.review");
    } else {
        if (self->page == PAGE_APPLY && self->undownloaded)
            set_button(self->second_button, _("I _Have the File…"), "wizard.choose-file");
        set_button(self->main_button, _("Check _Again"), "wizard.check");
    }
}

void wizard_update_buttons(WizardWindow *self)
{
    static const char *const idle_actions[] = {"wizard.program",      "wizard.history",      "wizard.sdk",
                                               "wizard.measure",      "wizard.undo-run",     "wizard.check-program",
                                               "wizard.test-program", "wizard.watch-program"};
    g_autoptr(GPtrArray) steps = plan(self);
    g_autoptr(GPtrArray) approved =
        self->review_page ? wizard_review_page_get_approved(self->review_page) : g_ptr_array_new();
    GtkWidget *window = GTK_WIDGET(self);
    const gboolean idle = !self->job;
    gtk_widget_set_visible(self->back_button, idle && self->report && self->page != PAGE_CHECK);
    gtk_widget_set_visible(self->verify_button, idle || self->job->kind == WIZARD_JOB_CHECK);
    gtk_widget_set_visible(self->undo_button, idle && wizard_last_undoable(self) && self->page <= PAGE_VERIFY);
    gtk_widget_set_visible(self->program_button, idle && self->page == PAGE_VERIFY && ocs_report_works(self->report));
    for (gsize i = 0; i < G_N_ELEMENTS(idle_actions); i++)
        gtk_widget_action_set_enabled(window, idle_actions[i], idle);
    gtk_widget_action_set_enabled(window, "wizard.fix", approved->len > 0);
    gtk_widget_action_set_enabled(window, "wizard.copy-report", self->markdown != NULL);

    set_button(self->second_button, NULL, NULL);
    if (self->asked) {
        set_button(self->second_button, _("_Stop Here"), "wizard.cancel");
        set_button(self->main_button, _("_Fix"), "wizard.fix");
    } else if (idle) {
        set_main_buttons(self, steps->len > 0);
    } else {
        if (self->job->kind == WIZARD_JOB_FIX || self->job->app)
            set_button(self->second_button, _("_Cancel"), "wizard.cancel");
        set_button(self->main_button, NULL, NULL);
    }
}

static const char *heading(const WizardWindow *self)
{
    if (self->page == PAGE_REVIEW)
        return wizard_review_page_get_heading(self->review_page);
    if (self->page == PAGE_PROGRAM)
        return _("A program still fails?");
    if (self->page == PAGE_EXPLAIN)
        return wizard_explain_page_get_heading(self->explain_page);
    if (self->page == PAGE_APPLY)
        return wizard_apply_page_get_heading(self->apply_page);
    return self->page == PAGE_VERIFY ? ocs_report_headline(self->report) : _("This computer");
}

void wizard_show_page(WizardWindow *self, Page page)
{
    self->page = page;
    /* Otherwise the stack hands the focus to the new page, and selects its first text. */
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    gtk_stack_set_visible_child_name(self->stack, pages[page].name);
    gtk_widget_set_visible(GTK_WIDGET(self->trail), page <= PAGE_VERIFY);
    GtkWidget *label = gtk_widget_get_first_child(GTK_WIDGET(self->trail));
    for (Page other = 0; label; other++, label = gtk_widget_get_next_sibling(label))
        gtk_widget_set_css_classes(label, (const char *[]){other == page ? "here" : "dim-label", NULL});

    /* A screen reader and the task bar learn of the page by the title. */
    g_autofree char *title = g_strdup_printf("%s: %s - OpenCL Setup", _(pages[page].title), heading(self));
    gtk_window_set_title(GTK_WINDOW(self), title);
    wizard_update_buttons(self);
    gtk_widget_grab_focus(page == PAGE_PROGRAM ? wizard_program_page_get_paste_box(self->program_page)
                                               : GTK_WIDGET(self->main_button));
}

void wizard_show_review(WizardWindow *self)
{
    g_autoptr(GPtrArray) steps = plan(self);
    wizard_review_page_show(self->review_page, self->report, steps, FALSE);
    wizard_show_page(self, PAGE_REVIEW);
}

void wizard_show_result(WizardWindow *self)
{
    if (self->report->verdict == OCS_VERDICT_FAILING && !self->wants_verify)
        wizard_show_review(self);
    else
        wizard_show_page(self, PAGE_VERIFY);
    self->wants_verify = FALSE;
}

void wizard_go_back(WizardWindow *self)
{
    if (self->page == PAGE_EXPLAIN)
        wizard_show_page(self, PAGE_PROGRAM);
    else if (self->page > PAGE_VERIFY)
        wizard_show_result(self);
    else
        wizard_show_page(self, PAGE_CHECK);
}
