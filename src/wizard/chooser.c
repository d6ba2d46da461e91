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

static void show(GtkFileChooserNative *chooser, void (*chosen)(GtkWindow *window, const char *path))
{
    GtkNativeDialog *dialog = GTK_NATIVE_DIALOG(chooser);
    gtk_native_dialog_set_modal(dialog, TRUE);
    g_signal_connect(dialog, "response", G_CALLBACK(on_response), (void *)chosen);
    gtk_native_dialog_show(dialog);
}

void wizard_choose_file(GtkWindow *window, const char *title, gboolean folder,
                        void (*chosen)(GtkWindow *window, const char *path))
{
    const GtkFileChooserAction action = folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER : GTK_FILE_CHOOSER_ACTION_OPEN;
    show(gtk_file_chooser_native_new(title, window, action, NULL, NULL), chosen);
}

void wizard_choose_new_file(GtkWindow *window, const char *title, const char *name,
                            void (*chosen)(GtkWindow *window, const char *path))
{
    GtkFileChooserNative *chooser =
        gtk_file_chooser_native_new(title, window, GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
    const char *documents = g_get_user_special_dir(G_USER_DIRECTORY_DOCUMENTS);
    g_autoptr(GFile) folder =
        g_file_new_for_path(documents && g_file_test(documents, G_FILE_TEST_IS_DIR) ? documents : g_get_home_dir());
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(chooser), folder, NULL);
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), name);
    show(chooser, chosen);
}

G_GNUC_END_IGNORE_DEPRECATIONS
