"""The wizard on a throwaway Linux machine."""

from support.polkit import Terminal


def start_wizard(machine, screen, *arguments, user=None, G_DEBUG="fatal-warnings"):
    """For an ordinary user, polkit's agent asks for the password on the terminal that is returned."""
    # It rightly refuses the mock, and would take the headline.
    machine.sh("rm -f /usr/bin/hashcat")
    return Terminal(
        machine,
        "opencl-setup-wizard",
        *arguments,
        user=user,
        DISPLAY=screen.display,
        G_DEBUG=G_DEBUG,
        GTK_A11Y="none",
        ADW_DISABLE_PORTAL="1",
        GSETTINGS_BACKEND="memory",
        DBUS_SESSION_BUS_ADDRESS="disabled:",
        # GTK and Fontconfig keep their caches to the end.
        ASAN_OPTIONS=machine.environment["ASAN_OPTIONS"] + ":detect_leaks=0",
    )
