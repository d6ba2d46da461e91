"""A real X server, and windows driven through it. A page is known by its window's title."""

import os
import re
import subprocess

from support import BUILD, wait_for

WIDTH = 760
# Without a window manager, the wizard lies in the corner of the screen.
BUTTONS = {"back": (44, 27), "verify": (80, 552), "undo": (60, 552), "main": (700, 552)}
BUTTONS["last of the first row"] = (690, 193)
BUTTONS["link"] = (180, 304)


class Screen:
    def __init__(self):
        ready, told = os.pipe()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(told), "-screen", "0", "1000x800x24", "-ac", "-noreset", "-nolisten", "tcp"],
            pass_fds=[told],
            stderr=subprocess.DEVNULL,
        )
        os.close(told)
        with os.fdopen(ready) as pipe:
            self.display = ":" + pipe.readline().strip()

    def close(self):
        self.server.terminate()
        self.server.wait()

    def tool(self, *words):
        environment = os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        return subprocess.run(words, env=environment, capture_output=True, text=True).stdout

    def titles(self):
        windows = self.tool("xdotool", "search", "--onlyvisible", "--name", ".").split()
        return {self.tool("xdotool", "getwindowname", window).strip(): window for window in windows}

    def wait(self, title, seconds=120):
        def find():
            return next((window for name, window in self.titles().items() if name.startswith(title)), None)

        return wait_for(find, lambda: f"{title!r} among {list(self.titles())}", seconds)

    def press(self, title, *keys):
        window = self.wait(title)
        self.tool("xdotool", "windowfocus", "--sync", window, "sleep", "0.7", "key", "--delay", "300", *keys)

    def type(self, title, text):
        self.tool(
            "xdotool", "windowfocus", "--sync", self.wait(title), "sleep", "1.5", "type", "--delay", "80", "--", text
        )

    def drag(self, start, end):
        self.tool("xdotool", "sleep", "1", "mousemove", *map(str, start), "sleep", "0.5", "mousedown", "1")
        for step in range(1, 11):
            place = [str(first + (last - first) * step // 10) for first, last in zip(start, end)]
            self.tool("xdotool", "sleep", "0.3", "mousemove", *place)
        self.tool("xdotool", "sleep", "1", "mouseup", "1")

    def click(self, title, button, times=1):
        """For Wine, under which GTK gets no Alt key."""
        width = int(re.search(r"Geometry: (\d+)", self.tool("xdotool", "getwindowgeometry", self.wait(title)))[1])
        # The window's shadow, if it has one, falls a little downwards.
        left = max(0, width - WIDTH) // 2
        top = max(0, left - 6)
        # A new window knows of the pointer only once that has moved.
        for x, y in ((380, 27), BUTTONS[button]):
            self.tool("xdotool", "sleep", "0.7", "mousemove", str(left + x), str(top + y))
        self.tool("xdotool", "sleep", "0.3", "click", "--repeat", str(times), "--delay", "150", "1")

    def photograph(self, title, name):
        """Screenshots are left in the build folder, for people to look at."""
        self.wait(title)
        (BUILD / "screenshots").mkdir(exist_ok=True)
        self.tool("xdotool", "sleep", "1.5")
        self.tool("import", "-window", "root", "-trim", BUILD / "screenshots" / f"{name}.png")
