#include "os/paths.h"
#include "wizard/window.h"

#include <glib/gi18n.h>

#define SMALLEST_FONT 10

/* Windows' system font is smaller than these pages are laid out for. A larger setting is the user's, and stays. */
static void ensure_readable_font(void)
{
    GtkSettings *settings = gtk_settings_get_default();
    g_autofree char *name = NULL;
    g_object_get(settings, "gtk-font-name", &name, NULL);
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string(name);
    if (pango_font_description_get_size(font) >= SMALLEST_FONT * PANGO_SCALE)
        return;
    pango_font_description_set_size(font, SMALLEST_FONT * PANGO_SCALE);
    g_autofree char *larger = pango_font_description_to_string(font);
    g_object_set(settings, "gtk-font-name", larger, NULL);
}

static void on_activate(GtkApplication *application, const gboolean *verify)
{
    ensure_readable_font();
    gtk_window_set_default_icon_name(APP_ID);
    gtk_window_present(wizard_window_new(application, *verify));
}

/* Connected after on_activate(), so the window is there. */
static void open_sdk(GtkApplication *application, const gboolean *sdk)
{
    if (*sdk)
        gtk_widget_activate_action(GTK_WIDGET(gtk_application_get_active_window(application)), "wizard.sdk", NULL);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_auto(GStrv) arguments = ocs_os_start_program(argv);
    /* On these machines the graphics driver is the suspect. */
    g_setenv("GSK_RENDERER", "cairo", FALSE);
    g_setenv("GDK_DEBUG", "gl-disable", FALSE);
    g_setenv("GDK_DISABLE", "gl,vulkan", FALSE);
    g_set_application_name("OpenCL Setup");

    gboolean verify = FALSE;
    gboolean sdk = FALSE;
    const GOptionEntry options[] = {
        {"verify", 0, 0, G_OPTION_ARG_NONE, &verify, _("Open straight on the one-click test"), NULL},
        {"sdk", 0, 0, G_OPTION_ARG_NONE, &sdk, _("Set Up for Development"), NULL},
        G_OPTION_ENTRY_NULL,
    };
    /* Each start checks the environment that it was started from, so none is handed to an earlier window. */
    g_autoptr(AdwApplication) application = adw_application_new(APP_ID, G_APPLICATION_NON_UNIQUE);
    g_application_add_main_option_entries(G_APPLICATION(application), options);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), &verify);
    g_signal_connect(application, "activate", G_CALLBACK(open_sdk), &sdk);
    gtk_application_set_accels_for_action(GTK_APPLICATION(application), "window.close",
                                          (const char *[]){"<Control>q", "<Control>w", NULL});
    return g_application_run(G_APPLICATION(application), (int)g_strv_length(arguments), arguments);
}
