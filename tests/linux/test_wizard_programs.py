"""The wizard's pages for a program, a message and the history, with GTK's warnings fatal."""

import subprocess

from support import known, wait_for
from support.programs import COMPUTES, MAIN, OPENCL, build, opens, starts
from support.wizard import start_wizard

APP = "/opt/app/bin/app"
# A window from which one file can be dragged.
DRAG_SOURCE = """#include <gtk/gtk.h>
int main(int count, char **words) {
    gtk_init();
    GtkWidget *window = g_object_new(GTK_TYPE_WINDOW, "title", "Files", "default-width", 990, "default-height", 790, NULL);
    GtkDragSource *source = gtk_drag_source_new();
    gtk_drag_source_set_content(source, gdk_content_provider_new_typed(G_TYPE_FILE, g_file_new_for_path(words[1])));
    gtk_widget_add_controller(window, GTK_EVENT_CONTROLLER(source));
    gtk_window_present(GTK_WINDOW(window));
    for (;;) g_main_context_iteration(NULL, TRUE);
}"""


def install_app(machine):
    machine.sh("rm -f /usr/lib/*/libOpenCL.so $(ldconfig -p | awk '$1 == \"libOpenCL.so\" {print $NF}'); ldconfig")
    build(machine, APP, opens("libOpenCL.so") + MAIN)


def test_program_is_chosen_fixed_reported_and_undone_from_the_history(machine, screen):
    install_app(machine)
    # GTK's own file dialog warns where there is no session bus.
    wizard = start_wizard(machine, screen, G_DEBUG="fatal-criticals")
    screen.press("Verify: OpenCL works", "alt+p")
    screen.photograph("Program", "program")
    screen.press("Program", "alt+f")
    screen.press("Choose the program", "ctrl+l")
    screen.type("Choose the program", APP)
    screen.photograph("Choose the program", "chooser")
    screen.press("Choose the program", "Return")
    screen.photograph("Review: OpenCL works, but not for this program", "program-review")

    screen.press("Review", "ctrl+r")
    report = wait_for(lambda: screen.tool("xclip", "-out", "-selection", "clipboard"), "the clipboard")
    assert "(`app-opens-unversioned-name`)" in report
    assert machine.check("--from -", stdin="It fails.\n\n" + report).ids() == ["app-opens-unversioned-name"]

    screen.press("Review", "alt+f")
    screen.photograph("Verify: app: nothing found by reading it", "program-fixed")
    assert starts(machine, APP)
    screen.press("Verify", "F10")
    screen.photograph("Verify", "menu")
    screen.tool("xdotool", "key", "Escape")
    screen.press("Verify", "ctrl+h")
    screen.photograph("History", "history")
    screen.press("History", "alt+u")
    screen.press("Undo the last fix?", "alt+u")
    screen.press("Review: OpenCL works, but not for this program", "ctrl+q")
    assert wizard.finish() == 0 and not starts(machine, APP)


def test_program_is_dropped(machine, screen):
    install_app(machine)
    build(machine, "/opt/drag", DRAG_SOURCE, *machine.sh("pkg-config --cflags --libs gtk4").split())
    subprocess.Popen(machine.command("/opt/drag", APP, DISPLAY=screen.display, GSK_RENDERER="cairo", GTK_A11Y="none"))
    screen.wait("Files")
    start_wizard(machine, screen)
    screen.wait("Verify: OpenCL works")
    screen.drag((900, 700), (300, 300))
    screen.wait("Review: OpenCL works, but not for this program")


def test_message_is_explained(machine, screen):
    machine.remove_runtime()
    wizard = start_wizard(machine, screen)
    screen.press("Review: OpenCL does not work", "ctrl+o")
    screen.type("Program", "<b>hello")
    screen.press("Program", "alt+e")
    screen.photograph("Explanation: The message was not recognised", "not-recognised")
    screen.press("Explanation", "alt+b")
    screen.type("Program", " The function clGetPlatformIDs is not supported")
    screen.press("Program", "alt+e")
    screen.photograph("Explanation: What the message means here", "explanation")
    screen.press("Explanation", "alt+a")
    screen.press("Review: OpenCL does not work", "ctrl+q")
    assert wizard.finish() == 0, wizard.text


def test_listed_program_is_fixed_tested_and_watched(machine, screen):
    known.dress(machine)
    settings = "/root/home/.config/darktable/darktablerc"
    build(machine, "/usr/bin/darktable", COMPUTES, OPENCL, '-DAFTER=fopen("/tmp/ran", "w"); sleep(3)')
    passes = "echo \"[opencl_init] 0 'Zephyr 9'\"; echo opencl is AVAILABLE, enabled flag is ON"
    machine.write("/usr/bin/darktable-cltest", f"#!/bin/sh\necho >>/tmp/tests; {passes}\n", 0o755)
    machine.write(settings, "opencl=FALSE\n")
    wizard = start_wizard(machine, screen)
    screen.photograph("Verify: OpenCL works", "programs")
    screen.press("Verify", "Return")
    screen.photograph("Review: OpenCL works, but not for this program", "programs-review")
    screen.press("Review", "alt+f")
    screen.photograph("Verify: darktable uses Zephyr 9", "programs-fixed")
    assert (machine.path(settings).read_text(), machine.path("/tmp/tests").read_text()) == ("opencl=TRUE\n", "\n")
    screen.click("Verify", "last of the first row")
    screen.photograph("Apply: Use the program", "programs-watching")
    screen.photograph("Verify", "programs-watched")
    assert machine.path("/tmp/ran").exists()
    screen.press("Verify", "alt+c")
    assert wizard.finish() == 0
