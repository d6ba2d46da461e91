#include "wizard/window.h"

#include "model/error.h"
#include "model/text.h"
#include "wizard/apply-page.h"
#include "wizard/check-page.h"
#include "wizard/chooser.h"
#include "wizard/job.h"
#include "wizard/review-page.h"
#include "wizard/rows.h"
#include "wizard/verify-page.h"

#include <glib/gi18n.h>

typedef enum {
    PAGE_CHECK,
    PAGE_REVIEW,
    PAGE_APPLY,
    PAGE_VERIFY,
} Page;

static const struct {
    const char *name;
    const char *title;
} pages[] = {{"check", N_("Check")}, {"review", N_("Review")}, {"apply", N_("Apply")}, {"verify", N_("Verify")}};

struct _WizardWindow {
    AdwApplicationWindow parent;
    GtkBox *trail;
    GtkLabel *notice;
    GtkStack *stack;
    WizardCheckPage *check_page;
    WizardReviewPage *review_page;
    WizardApplyPage *apply_page;
    WizardVerifyPage *verify_page;
    GtkWidget *back_button;
    GtkWidget *verify_button;
    GtkWidget *undo_button;
    GtkButton *second_button;
    GtkButton *main_button;

    Page page;
    WizardJob *job;
    gboolean asked; /* the job waits for consent to a further round */
    gboolean wants_verify;
    gboolean closing;
    OcsReport *report;
    OcsRun *undoable;
    OcsStep *undownloaded; /* the step whose file the user may bring */
};

G_DEFINE_FINAL_TYPE(WizardWindow, wizard_window, ADW_TYPE_APPLICATION_WINDOW)

/* Warnings are offered only once no problem is left. */
static GPtrArray *plan(const WizardWindow *self)
{
    if (!self->report)
        return ocs_records_new();
    return ocs_plan(self->report, &(OcsSelection){.all = ocs_report_works(self->report), .allow_driver = TRUE}, NULL,
                    NULL);
}

static void set_button(GtkButton *button, const char *label, const char *action)
{
    gtk_widget_set_visible(GTK_WIDGET(button), label != NULL);
    gtk_button_set_label(button, label ? label : "");
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
}

static void update_buttons(WizardWindow *self)
{
    g_autoptr(GPtrArray) steps = plan(self);
    g_autoptr(GPtrArray) approved = wizard_review_page_get_approved(self->review_page);
    const gboolean idle = !self->job;
    const gboolean works = self->report && ocs_report_works(self->report);
    gtk_widget_set_visible(self->back_button, idle && self->report && self->page != PAGE_CHECK);
    gtk_widget_set_visible(self->verify_button, idle || self->job->kind == WIZARD_JOB_CHECK);
    gtk_widget_set_visible(self->undo_button, idle && self->undoable);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "wizard.fix", approved->len > 0);
    set_button(self->second_button, NULL, NULL);

    if (self->asked) {
        set_button(self->second_button, _("_Stop Here"), "wizard.cancel");
        set_button(self->main_button, _("_Fix"), "wizard.fix");
    } else if (!idle) {
        if (self->job->kind == WIZARD_JOB_FIX)
            set_button(self->second_button, _("_Cancel"), "wizard.cancel");
        set_button(self->main_button, NULL, NULL);
    } else if (self->page == PAGE_CHECK) {
        set_button(self->main_button, _("_Next"), "wizard.next");
    } else if (self->page == PAGE_REVIEW && steps->len) {
        set_button(self->main_button, _("_Fix"), "wizard.fix");
    } else if (self->page == PAGE_VERIFY && works) {
        if (steps->len)
            set_button(self->second_button, _("Review _Warnings"), "wizard.review");
        set_button(self->main_button, _("_Close"), "window.close");
    } else if (self->page == PAGE_VERIFY && steps->len) {
        set_button(self->main_button, _("_Review the Fix"), "wizard.review");
    } else {
        if (self->page == PAGE_APPLY && self->undownloaded)
            set_button(self->second_button, _("I _Have the File…"), "wizard.choose-file");
        set_button(self->main_button, _("Check _Again"), "wizard.check");
    }
}

static const char *heading(const WizardWindow *self)
{
    if (self->page == PAGE_REVIEW)
        return wizard_review_page_get_heading(self->review_page);
    if (self->page == PAGE_APPLY)
        return wizard_apply_page_get_heading(self->apply_page);
    return self->page == PAGE_VERIFY ? ocs_report_headline(self->report) : _("This computer");
}

static void show_page(WizardWindow *self, Page page)
{
    self->page = page;
    /* Otherwise the stack hands the focus to the new page, and selects its first text. */
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    gtk_stack_set_visible_child_name(self->stack, pages[page].name);
    GtkWidget *label = gtk_widget_get_first_child(GTK_WIDGET(self->trail));
    for (Page other = 0; label; other++, label = gtk_widget_get_next_sibling(label))
        gtk_widget_set_css_classes(label, (const char *[]){other == page ? "here" : "dim-label", NULL});

    /* A screen reader and the task bar learn of the page by the title. */
    g_autofree char *title = g_strdup_printf("%s: %s - OpenCL Setup", _(pages[page].title), heading(self));
    gtk_window_set_title(GTK_WINDOW(self), title);
    update_buttons(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->main_button));
}

static void show_review(WizardWindow *self)
{
    g_autoptr(GPtrArray) steps = plan(self);
    wizard_review_page_show(self->review_page, self->report, steps, FALSE);
    show_page(self, PAGE_REVIEW);
}

static void show_result(WizardWindow *self)
{
    if (self->report->verdict == OCS_VERDICT_FAILING && !self->wants_verify)
        show_review(self);
    else
        show_page(self, PAGE_VERIFY);
    self->wants_verify = FALSE;
}

static void on_subject_seen(void *data, OcsSubject subject, const char *summary)
{
    wizard_check_page_set_row(WIZARD_WINDOW(data)->check_page, subject, summary);
}

static void on_activity(void *data, const char *text)
{
    wizard_apply_page_add_activity(WIZARD_WINDOW(data)->apply_page, text);
}

static void on_log(void *data, const char *line)
{
    wizard_apply_page_add_log(WIZARD_WINDOW(data)->apply_page, line);
}

static void on_transfer(void *data, double fraction, const char *text)
{
    wizard_apply_page_set_transfer(WIZARD_WINDOW(data)->apply_page, fraction, text);
}

static void on_asked(void *data, const OcsReport *report, const GPtrArray *steps)
{
    WizardWindow *self = data;
    self->asked = TRUE;
    wizard_review_page_show(self->review_page, report, steps, TRUE);
    show_page(self, PAGE_REVIEW);
}

static void show_failure(WizardWindow *self, const WizardJob *job, const GError *error)
{
    static const char *const headings[] = {N_("The check could not run"), N_("The fix did not work"),
                                           N_("Undo did not finish")};
    g_autofree char *outcome = job->fix ? ocs_fix_result_describe(job->fix) : g_strdup("");
    const gboolean by_choice =
        g_error_matches(error, OCS_ERROR, OCS_ERROR_DECLINED) || g_error_matches(error, OCS_ERROR, OCS_ERROR_CANCELLED);
    if (by_choice && self->report) {
        g_autofree char *notice = g_strjoin(" ", error->message, job->fix ? outcome : _("Nothing was changed."), NULL);
        wizard_label_set(self->notice, notice);
        show_result(self);
        return;
    }
    if (job->fix && job->fix->failed && g_error_matches(error, OCS_ERROR, OCS_ERROR_DOWNLOAD))
        self->undownloaded = ocs_record_ref(job->fix->failed);
    wizard_apply_page_fail(self->apply_page,
                           self->undownloaded ? _("The download did not work") : _(headings[job->kind]), error->message,
                           outcome, self->undownloaded ? self->undownloaded->page : "");
    show_page(self, PAGE_APPLY);
}

static void on_finished(void *data, const WizardJob *job)
{
    WizardWindow *self = data;
    const GError *error = job->fix ? job->fix->error : job->error;
    self->job = NULL;
    if (self->closing) {
        gtk_window_destroy(GTK_WINDOW(self));
        return;
    }
    g_clear_pointer(&self->undoable, ocs_record_unref);
    self->undoable = job->undoable ? ocs_record_ref(job->undoable) : NULL;
    if (job->report) {
        g_clear_pointer(&self->report, ocs_record_unref);
        self->report = ocs_record_ref(job->report);
        wizard_check_page_show(self->check_page, self->report);
        wizard_verify_page_show(self->verify_page, self->report);
    }
    if (error) {
        show_failure(self, job, error);
        return;
    }
    if (job->run) {
        g_autofree char *kept = ocs_strings_join(job->run->kept, " ");
        g_autofree char *notice = g_strjoin(" ", _("The changes were taken back."), kept, NULL);
        wizard_label_set(self->notice, notice);
    }
    self->wants_verify |= job->kind == WIZARD_JOB_FIX;
    show_result(self);
}

static WizardJob *new_job(WizardWindow *self, WizardJobKind kind)
{
    static const WizardJobListener listener = {on_subject_seen, on_activity, on_log,
                                               on_transfer,     on_asked,    on_finished};
    wizard_label_set(self->notice, "");
    g_clear_pointer(&self->undownloaded, ocs_record_unref);
    self->job = wizard_job_new(kind, &listener, self);
    self->job->depth = OCS_DEPTH_FUNCTIONS;
    return self->job;
}

static void start_check(WizardWindow *self)
{
    if (self->job)
        return;
    wizard_job_start(new_job(self, WIZARD_JOB_CHECK));
    wizard_check_page_begin(self->check_page);
    show_page(self, PAGE_CHECK);
}

static void start_verify(WizardWindow *self)
{
    self->wants_verify = TRUE;
    start_check(self);
}

static void start_measuring(WizardWindow *self)
{
    if (self->job)
        return;
    self->wants_verify = TRUE;
    new_job(self, WIZARD_JOB_CHECK)->depth = OCS_DEPTH_SPEED;
    wizard_job_start(self->job);
    wizard_verify_page_begin_measuring(self->verify_page);
    update_buttons(self);
}

static void answer(WizardWindow *self, GPtrArray *approved)
{
    self->asked = FALSE;
    wizard_job_answer(self->job, approved);
    show_page(self, PAGE_APPLY);
}

static void start_fix_with(GtkWindow *window, const char *own_file)
{
    WizardWindow *self = WIZARD_WINDOW(window);
    if (self->job)
        return;
    char *product = own_file && self->undownloaded ? g_strdup(self->undownloaded->product) : NULL;
    WizardJob *job = new_job(self, WIZARD_JOB_FIX);
    job->report = ocs_record_ref(self->report);
    job->all = ocs_report_works(self->report);
    job->approved = wizard_review_page_get_approved(self->review_page);
    job->own_file = g_strdup(own_file);
    job->own_product = product;
    wizard_job_start(job);
    wizard_apply_page_begin(self->apply_page, _("Making the changes"));
    show_page(self, PAGE_APPLY);
}

static void start_fix(WizardWindow *self)
{
    if (self->asked)
        answer(self, wizard_review_page_get_approved(self->review_page));
    else
        start_fix_with(GTK_WINDOW(self), NULL);
}

static void choose_file(WizardWindow *self)
{
    wizard_choose_file(GTK_WINDOW(self), _("Choose the downloaded file"), start_fix_with);
}

static void cancel(WizardWindow *self)
{
    if (self->asked) {
        answer(self, ocs_strings_new());
    } else if (self->job) {
        wizard_job_cancel(self->job);
        wizard_label_set(self->notice, _("Stopping after the step that is under way…"));
    }
}

static void on_undo_confirmed(WizardWindow *self)
{
    if (self->job || !self->undoable)
        return;
    new_job(self, WIZARD_JOB_UNDO)->run = ocs_record_ref(self->undoable);
    wizard_job_start(self->job);
    wizard_apply_page_begin(self->apply_page, _("Taking the changes back"));
    show_page(self, PAGE_APPLY);
}

static void ask_undo(WizardWindow *self)
{
    g_autoptr(GString) steps = g_string_new(NULL);
    OCS_EACH (const OcsStep, step, self->undoable->steps)
        g_string_append_printf(steps, "%s%s", step_index ? "\n" : "", step->summary);
    g_autofree char *body = ocs_text_printable(steps->str);
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(self), _("Undo the last fix?"), body));
    gtk_window_set_title(GTK_WINDOW(dialog), _("Undo the last fix?"));
    adw_message_dialog_add_responses(dialog, "close", _("_Keep"), "undo", _("_Undo"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "undo", ADW_RESPONSE_DESTRUCTIVE);
    g_signal_connect_swapped(dialog, "response::undo", G_CALLBACK(on_undo_confirmed), self);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void show_checklist(WizardWindow *self)
{
    show_page(self, PAGE_CHECK);
}

static const struct {
    const char *name;
    void (*run)(WizardWindow *self);
} actions[] = {
    {"wizard.check", start_check},       {"wizard.verify", start_verify}, {"wizard.back", show_checklist},
    {"wizard.next", show_result},        {"wizard.review", show_review},  {"wizard.fix", start_fix},
    {"wizard.cancel", cancel},           {"wizard.undo", ask_undo},       {"wizard.choose-file", choose_file},
    {"wizard.measure", start_measuring},
};

static void on_action(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++) {
        if (g_str_equal(actions[i].name, name))
            actions[i].run(WIZARD_WINDOW(widget));
    }
}

/* The window outlives its job, so that no package manager or installer is cut off. */
static gboolean close_request(GtkWindow *window)
{
    WizardWindow *self = WIZARD_WINDOW(window);
    if (!self->job)
        return GTK_WINDOW_CLASS(wizard_window_parent_class)->close_request(window);
    self->closing = TRUE;
    cancel(self);
    return TRUE;
}

static void finalize(GObject *object)
{
    WizardWindow *self = WIZARD_WINDOW(object);
    g_clear_pointer(&self->report, ocs_record_unref);
    g_clear_pointer(&self->undoable, ocs_record_unref);
    g_clear_pointer(&self->undownloaded, ocs_record_unref);
    G_OBJECT_CLASS(wizard_window_parent_class)->finalize(object);
}

static void wizard_window_class_init(WizardWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(widget, actions[i].name, NULL, on_action);

    g_type_ensure(WIZARD_TYPE_CHECK_PAGE);
    g_type_ensure(WIZARD_TYPE_REVIEW_PAGE);
    g_type_ensure(WIZARD_TYPE_APPLY_PAGE);
    g_type_ensure(WIZARD_TYPE_VERIFY_PAGE);
    gtk_widget_class_set_template_from_resource(widget, WIZARD_RESOURCES "window.ui");
    gtk_widget_class_bind_template_child(widget, WizardWindow, trail);
    gtk_widget_class_bind_template_child(widget, WizardWindow, notice);
    gtk_widget_class_bind_template_child(widget, WizardWindow, stack);
    gtk_widget_class_bind_template_child(widget, WizardWindow, check_page);
    gtk_widget_class_bind_template_child(widget, WizardWindow, review_page);
    gtk_widget_class_bind_template_child(widget, WizardWindow, apply_page);
    gtk_widget_class_bind_template_child(widget, WizardWindow, verify_page);
    gtk_widget_class_bind_template_child(widget, WizardWindow, back_button);
    gtk_widget_class_bind_template_child(widget, WizardWindow, verify_button);
    gtk_widget_class_bind_template_child(widget, WizardWindow, undo_button);
    gtk_widget_class_bind_template_child(widget, WizardWindow, second_button);
    gtk_widget_class_bind_template_child(widget, WizardWindow, main_button);
}

static void wizard_window_init(WizardWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
        gtk_box_append(self->trail, gtk_label_new(_(pages[i].title)));
    g_signal_connect_swapped(self->review_page, "choice-changed", G_CALLBACK(update_buttons), self);
}

GtkWindow *wizard_window_new(GtkApplication *application, gboolean verify)
{
    WizardWindow *self = g_object_new(WIZARD_TYPE_WINDOW, "application", application, NULL);
    self->wants_verify = verify;
    start_check(self);
    return GTK_WINDOW(self);
}
