"""Drives a program in a tmux of its own: keys in, screens out."""

import os
import re
import shlex
import subprocess
import tempfile
import time

from product import DFT_DIFF, environment

PATIENCE = int(os.environ.get("PATIENCE", 30))
PROMPT = "shell>"


class Terminal:
    def __init__(self, cwd, width=100, height=30):
        self.folder = tempfile.TemporaryDirectory()
        self.tmux("new-session", "-d", "-x", width, "-y", height, "-c", cwd,
                  f"exec env PS1='{PROMPT} ' TERM=tmux-256color bash --norc --noprofile")
        self.wait(PROMPT)

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", f"{self.folder.name}/socket"]
        return subprocess.run([*command, *map(str, arguments)], check=True, capture_output=True,
                              text=True, env=environment(SHELL="/bin/sh")).stdout

    def close(self):
        self.tmux("kill-server")
        self.folder.cleanup()

    def shell(self, line):
        self.type(f"clear; {line}")
        self.keys("Enter")

    def browse(self, *arguments, before=""):
        words = shlex.join(map(str, [DFT_DIFF, "--tui", *arguments]))
        self.shell(f"{before} {words}; echo status $?")
        return self.wait(r"\? help")

    def keys(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def mouse(self, button, x, y):
        """Button 0 clicks; 64 and 65 turn the wheel."""
        for event in [button, 3] if button == 0 else [button]:
            self.type("\x1b[M" + chr(32 + event) + chr(33 + x) + chr(33 + y))

    def screen(self, colour=False):
        return self.tmux("capture-pane", "-p", *["-e"] * colour)

    def wait(self, *patterns, without=None, colour=False):
        """The first screen that has every pattern."""
        deadline = time.monotonic() + PATIENCE
        while True:
            screen = self.screen(colour)
            if all(re.search(pattern, screen, re.MULTILINE) for pattern in patterns) and not (
                    without and re.search(without, screen, re.MULTILINE)):
                return screen
            assert time.monotonic() < deadline, f"wanted {patterns}, not {without}, in:\n{screen}"

    def press(self, keys, *patterns, **options):
        self.keys(*keys.split())
        return self.wait(*patterns, **options)

    def quit_browser(self):
        """One that is hung up on writes no counts for `make coverage`."""
        deadline = time.monotonic() + PATIENCE
        while self.children():
            assert time.monotonic() < deadline, f"q does not quit:\n{self.screen()}"
            self.keys("Escape", "q")
            time.sleep(0.02)

    def child(self):
        """The pid of the program that the shell is running."""
        return self.children()[-1]

    def children(self):
        shell = self.tmux("display", "-p", "#{pane_pid}").strip()
        with open(f"/proc/{shell}/task/{shell}/children") as children:
            return [int(pid) for pid in children.read().split()]
