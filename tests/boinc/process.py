"""Watches a process through /proc."""

import time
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
        """False also if the number now belongs to another process."""
        stat = self.read_stat()
        return bool(stat) and stat[STATE] not in "ZX" and [stat[START_TICKS]] == self.start_ticks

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
