#include "wizard/chooser.h"

/* GtkFileDialog, which replaces this, needs GTK 4.10. */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS

static void on_response(GtkNativeDialog *dialog, int response, void (*chosen)(GtkWindow *, const char *))
{
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog)) : NULL;
    if (file && g_file_peek_path(file))
        chosen(gtk_native_dialog_get_transient_for(dialog), g_file_peek_path(file));
    g_object_unref(dialog);
}

void wizard_choose_file(GtkWindow *window, const char *title, gboolean folder,
                        void (*chosen)(GtkWindow *window, const char *path))
{
    GtkNativeDialog *dialog = GTK_NATIVE_DIALOG(gtk_file_chooser_native_new(
        title, window, folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL));
    gtk_native_dialog_set_modal(dialog, TRUE);
    g_signal_connect(dialog, "response", G_CALLBACK(on_response), (void *)chosen);
    gtk_native_dialog_show(dialog);
}

G_GNUC_END_IGNORE_DEPRECATIONS
