"""Finds and watches processes through /proc."""

import time
from contextlib import suppress
from os import sysconf
from pathlib import Path

STATE, USER_TICKS, SYSTEM_TICKS, THREADS, START_TICKS, RESIDENT_PAGES = 0, 11, 12, 17, 19, 21


class Process:
    def __init__(self, pid):
        self.pid = pid
        self.start_ticks = self.read_stat()[START_TICKS : START_TICKS + 1]

    def read_stat(self):
        try:
            return Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        except (FileNotFoundError, ProcessLookupError):
            return []

    def is_alive(self):
        """True until its last thread ends, unless the number now belongs to another process."""
        stat = self.read_stat()
        if not stat or [stat[START_TICKS]] != self.start_ticks:
            return False
        return stat[STATE] not in "ZX" or int(stat[THREADS]) > 1

    def cpu_seconds(self):
        stat = self.read_stat()
        return (int(stat[USER_TICKS]) + int(stat[SYSTEM_TICKS])) / sysconf("SC_CLK_TCK")

    def resident_bytes(self):
        return int(self.read_stat()[RESIDENT_PAGES]) * sysconf("SC_PAGE_SIZE")

    def thread_count(self):
        return int(self.read_stat()[THREADS])

    def seconds_until_idle(self, watch_seconds):
        """The time after which it used next to no CPU for the rest of the watch."""
        start, samples = time.monotonic(), []
        while (elapsed := time.monotonic() - start) < watch_seconds:
            samples.append((elapsed, self.cpu_seconds()))
            time.sleep(0.02)
        return next(elapsed for elapsed, used in samples if samples[-1][1] - used < 0.035)


def processes_with_variable(name, value):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
            if f"{name}={value}".encode() in (folder / "environ").read_bytes().split(b"\0"):
                found.append(Process(int(folder.name)))
    return found
