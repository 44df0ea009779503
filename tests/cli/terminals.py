"""Runs a program in a terminal."""

import contextlib
import fcntl
import os
import pty
import struct
import subprocess
import termios

from harness import Case, command


class TerminalCase(Case):
    def in_terminal(self, program, *arguments, columns=80, exit_code=0):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        shown = b""
        with subprocess.Popen(
            command(program, *arguments), stdout=theirs, stderr=theirs
        ) as process:
            os.close(theirs)
            with contextlib.suppress(OSError):  # how a terminal says that its writer is gone
                while part := os.read(ours, 4096):
                    shown += part
        self.assertEqual(process.returncode, exit_code, shown)
        return shown.decode()
