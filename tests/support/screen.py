"""A real X server, and windows driven through it. A page is known by its window's title."""

import contextlib
import glob
import os
import re
import subprocess
import time
from pathlib import Path

from support import BUILD, wait_for

WIDTH = 760
WINDOW_PROGRAMS = ("opencl-setup-wi", "wineserver")
# Without a window manager, the wizard lies in the corner of the screen.
BUTTONS = {"back": (44, 27), "verify": (80, 552), "undo": (60, 552), "main": (700, 552)}
BUTTONS["last of the first row"] = (690, 193)
BUTTONS["link"] = (180, 304)


def read_each(files):
    """Files in /proc, whose processes may end meanwhile."""
    for file in files:
        with contextlib.suppress(OSError):
            yield file, file.read_text(errors="replace")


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

    def wait(self, title, seconds=300):
        def find():
            return next((window for name, window in self.titles().items() if name.startswith(title)), None)

        return wait_for(find, lambda: f"{title!r} among {list(self.titles())}", seconds)

    def settle(self, seconds):
        """Pauses, and on a busy machine goes on waiting until the wizard has caught up. A spinner never lets it rest."""
        time.sleep(seconds)
        names = read_each(map(Path, glob.glob("/proc/[0-9]*/comm")))
        settings = read_each(file.with_name("environ") for file, name in names if name.startswith(WINDOW_PROGRAMS))
        processes = [file.parent for file, text in settings if f"DISPLAY={self.display}" in text.split("\0")]
        threads = [file for process in [*processes, f"/proc/{self.server.pid}"] for file in glob.glob(f"{process}/task/*/status")]
        deadline, resting = time.monotonic() + 5, 0
        while resting < 3 and time.monotonic() < deadline:
            is_busy = any(re.search(r"State:\s[RD]", status) for _, status in read_each(map(Path, threads)))
            resting = 0 if is_busy else resting + 1
            time.sleep(0.02)

    def focus(self, title, seconds):
        self.tool("xdotool", "windowfocus", "--sync", self.wait(title))
        self.settle(seconds)

    def press(self, title, *keys):
        self.focus(title, 0.7)
        self.tool("xdotool", "key", "--delay", "300", *keys)

    def type(self, title, text):
        self.focus(title, 1.5)
        self.tool("xdotool", "type", "--delay", "80", "--", text)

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
            self.settle(0.7)
            self.tool("xdotool", "mousemove", str(left + x), str(top + y))
        self.settle(0.3)
        self.tool("xdotool", "click", "--repeat", str(times), "--delay", "150", "1")

    def photograph(self, title, name):
        """Screenshots are left in the build folder, for people to look at."""
        self.wait(title)
        (BUILD / "screenshots").mkdir(exist_ok=True)
        self.tool("xdotool", "sleep", "1.5")
        self.tool("import", "-window", "root", "-trim", BUILD / "screenshots" / f"{name}.png")
