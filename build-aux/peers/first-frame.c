/* Preloaded into a GTK program, it writes a byte to standard output once the first frame has been drawn. */
#include <dlfcn.h>
#include <gtk/gtk.h>
#include <unistd.h>

static void on_painted(GdkFrameClock *clock)
{
    g_signal_handlers_disconnect_by_func(clock, on_painted, NULL);
    gdk_display_sync(gdk_display_get_default());
    if (write(STDOUT_FILENO, "\n", 1) != 1)
        _exit(1);
}

void gtk_window_present(GtkWindow *window)
{
    ((void (*)(GtkWindow *))dlsym(RTLD_NEXT, "gtk_window_present"))(window);
    g_signal_connect(gtk_widget_get_frame_clock(GTK_WIDGET(window)), "after-paint", G_CALLBACK(on_painted), NULL);
}
