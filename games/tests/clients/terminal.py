"""Plays 2048 with arrow keys on a pseudo-terminal. Usage: terminal.py PROGRAM"""

import os
import pty
import select
import signal
import subprocess
import sys
import termios
import time

LEFT, RIGHT, UP, DOWN = b"\x1b[D", b"\x1b[C", b"\x1b[A", b"\x1b[B"
COMMAND = [sys.argv[1], "play", "--seed", "1", "--depth", "1"]


class Game:
    def __init__(self):
        self.keyboard, self.terminal = pty.openpty()
        self.settings = termios.tcgetattr(self.terminal)
        self.process = subprocess.Popen(COMMAND, stdin=self.terminal, stdout=self.terminal, stderr=self.terminal)
        self.read_to_prompt()

    def read_to_prompt(self):
        """Returns once the program has printed a prompt, and waits for a key."""
        text = b""
        while not text.endswith(b"] > "):
            assert select.select([self.keyboard], [], [], 20)[0], text
            text += os.read(self.keyboard, 4096)
        deadline = time.monotonic() + 20
        while termios.tcgetattr(self.terminal) == self.settings:
            assert time.monotonic() < deadline, "the terminal is not in raw mode"
            time.sleep(0.01)
        return text.decode()

    def press(self, keys):
        os.write(self.keyboard, keys)
        return self.read_to_prompt()

    def assert_ends(self, status):
        assert self.process.wait(20) == status, self.process.returncode
        assert termios.tcgetattr(self.terminal) == self.settings, "the terminal was not restored"


game = Game()
for key, name in [(LEFT, "left"), (DOWN, "down"), (RIGHT, "right"), (UP, "up")]:
    text = game.press(key)
    assert text.startswith(name) and "chance gives" in text, text
assert "try " in game.press(b"hx\x7fint\r")
os.write(game.keyboard, b"quit\r")
game.assert_ends(0)

for key, status in [(b"\x03", 3), (b"\x04", 0)]:
    game = Game()
    os.write(game.keyboard, key)
    game.assert_ends(status)

for number in [signal.SIGINT, signal.SIGTERM]:
    game = Game()
    time.sleep(0.2)
    game.process.send_signal(number)
    game.assert_ends(3)
