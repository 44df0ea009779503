"""A real file system that fills up or is read-only, in a mount namespace of the test's own."""

import os
import subprocess
import sys
from pathlib import Path

from folders import contents, succeed
from harness import EXIT_IO, Case, main, run, skip_all
from scenarios import SCENARIOS, make_inputs

PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
UNSHARE = ["unshare", "--map-root-user", "--mount"]


def mount(*words):
    subprocess.run(["mount", *words], check=True)


def pages_used(folder):
    about = os.statvfs(folder)
    return (about.f_blocks - about.f_bfree) * about.f_frsize // PAGE_BYTES


class Mounts(Case):
    def fill(self, files):
        mount("-o", "remount,rw,size=64m", "disk")
        for path in Path("disk").iterdir():
            path.unlink()
        for name, content in files.items():
            Path("disk", name).write_bytes(content)

    def attempt(self, line, start, expected, options, words):
        """Whether the run succeeded in spite of the mount options."""
        self.fill(start)
        before = contents("disk")
        mount("-o", f"remount,{options}", "disk")
        done = run(*line.split(), cwd="disk")
        if done.returncode != 0:
            self.assertEqual(done.returncode, EXIT_IO, done.stderr)
            self.assertRegex(done.stderr, rf"(?m)^error: .*: cannot write it: {words}")
            found = contents("disk")
            self.assertLessEqual(before.keys(), found.keys())
            for name in found:
                if not name.endswith("checkpoint"):
                    self.assertIn(found[name], (before.get(name), expected.get(name)), name)
            mount("-o", "remount,rw,size=64m", "disk")
            self.assertNotIn("afresh", succeed("disk", line).stderr)
        self.assertEqual(contents("disk"), expected)
        return done.returncode == 0

    def check(self, scenario):
        self.fill({})
        line = scenario.prepare(Path("disk"))
        start = {path.name: path.read_bytes() for path in Path("disk").iterdir()}
        used = pages_used("disk")
        succeed("disk", line)
        expected = contents("disk")
        self.assertFalse(self.attempt(line, start, expected, "ro", "Read-only"))
        free, failures = 0, 0
        while not self.attempt(
            line, start, expected, f"size={(used + free) * PAGE_BYTES}", "No space"
        ):
            free, failures = free + 1 + free // 2, failures + 1
        self.assertGreater(failures, 0)
        print(f"{scenario.name}: 1 read-only and {failures} full disks", flush=True)

    def test_the_writers(self):
        make_inputs(Path.cwd())
        Path("disk").mkdir()
        mount("-t", "tmpfs", "tmpfs", "disk")
        self.addCleanup(subprocess.run, ["umount", "disk"], check=True)
        for scenario in SCENARIOS:
            if scenario.outputs and scenario.name != "report":  # slow, and written as the rest are
                with self.subTest(scenario.name):
                    self.check(scenario)


if __name__ == "__main__":
    if "ORBITCOMB_OWN_MOUNTS" in os.environ:
        main()
    if subprocess.run([*UNSHARE, "mount", "-t", "tmpfs", "tmpfs", "/tmp"], check=False).returncode:
        skip_all("this user may not mount a file system in a namespace")
    os.environ["ORBITCOMB_OWN_MOUNTS"] = "1"
    os.execvp(UNSHARE[0], [*UNSHARE, sys.executable, *sys.argv])
