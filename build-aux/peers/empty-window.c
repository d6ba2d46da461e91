/* An empty libadwaita window of the wizard's size, the peer of its first frame. TITLED adds a header bar. */
#include <adwaita.h>

static void on_activate(GtkApplication *application)
{
    GtkWindow *window = GTK_WINDOW(adw_application_window_new(application));
    gtk_window_set_default_size(window, 760, 590);
    if (g_getenv("TITLED")) {
        GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
        gtk_box_append(GTK_BOX(box), adw_header_bar_new());
        adw_application_window_set_content(ADW_APPLICATION_WINDOW(window), box);
        gtk_window_set_title(window, "Empty");
    }
    gtk_window_present(window);
}

int main(int argc, char **argv)
{
    g_autoptr(AdwApplication) application = adw_application_new("org.openclsetup.Empty", G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
    return g_application_run(G_APPLICATION(application), argc, argv);
}
