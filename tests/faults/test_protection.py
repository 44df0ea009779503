"""Stopping a run, or starting a second one, costs no work and no file."""

import functools
import gzip
import os
import resource
import signal
import subprocess
import zlib
from pathlib import Path

from folders import contents, progress_in
from harness import EXIT_FILE_KIND, EXIT_IO, EXIT_STOPPED, Case, command, main, run
from interruptions import CHECKPOINT
from scenarios import striking

TEMPLATES = 40
EVERY_TEMPLATE = ["--checkpoint-interval", 0, "--batch-size", 1]


class SmallJob(Case):
    def setUp(self):
        super().setUp()
        recipe = f"synth -o 0.bin4 --samples 16384 --bank bank --templates {TEMPLATES}"
        self.succeed("orbitcomb-tool", *recipe.split())
        self.inputs = ["--backend", "cpu", "-i", "0.bin4", "-t", "bank", "-A", 1, "-f", 900, "-W"]
        self.job = [*self.inputs, "-o", "0.cand"]
        self.expected = self.rows_of(*self.inputs)
        self.assertEqual(len(self.expected), 100)

    def assert_finishes(self, arguments, words):
        self.assertRegex(self.succeed("orbitcomb", *arguments, "-z").stderr, words)
        self.assertEqual(self.rows("0.cand"), self.expected)

    def assert_files(self, *names):
        self.assertEqual(set(contents(".")), {"0.bin4", "bank", *names})

    def signal_part_way(self, arguments, number, **options):
        faults = striking("rename", 20, int(number))
        return run("orbitcomb", *arguments, *EVERY_TEMPLATE, environment=faults, **options)

    def freeze_part_way(self, arguments):
        """With a draft of its checkpoint on the disk."""
        line = command("orbitcomb", *arguments, *EVERY_TEMPLATE)
        process = subprocess.Popen(line, env=striking("rename", 20, int(signal.SIGSTOP)))
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        return process


class Stopping(SmallJob):
    def test_a_run_without_c_saves_and_resumes(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(number):
                default = functools.partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)
                done = self.signal_part_way(self.job, number, preexec_fn=default)
                self.assertEqual(done.returncode, EXIT_STOPPED)
                self.assertRegex(done.stderr, "the same command resumes from .*0.cand.checkpoint")
                self.assert_finishes(self.job, "Resuming workunit 1 of 1 after [1-9]")
                self.assert_files("0.cand")

    def test_a_signal_that_arrives_twice_still_saves(self):
        """As `timeout` sends it: here the second one arrives during the last save."""
        line = command("orbitcomb", *self.job, *EVERY_TEMPLATE)
        faults = striking("rename", 20, f"{signal.SIGTERM:d} onward")
        self.assertEqual(subprocess.run(line, env=faults, check=False).returncode, EXIT_STOPPED)

    def test_nohup_is_heeded(self):
        nohup = functools.partial(signal.signal, signal.SIGHUP, signal.SIG_IGN)
        done = self.signal_part_way(self.job, signal.SIGHUP, preexec_fn=nohup)
        self.assertEqual((done.returncode, self.rows("0.cand")), (0, self.expected))

    def test_a_result_that_cannot_be_written_keeps_its_work(self):
        done = run("orbitcomb", *self.inputs, "-o", "/dev/full", "-c", CHECKPOINT)
        self.assertEqual(done.returncode, EXIT_IO)
        self.assertRegex(done.stderr, f"No space left.*resumes from {CHECKPOINT}")
        self.assert_finishes([*self.job, "-c", CHECKPOINT], f"after {TEMPLATES} of {TEMPLATES}")

    def test_a_limit_on_file_sizes_is_an_error(self):
        limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000))
        done = run("orbitcomb", *self.job, preexec_fn=limit)
        self.assertEqual(done.returncode, EXIT_IO)
        self.assertIn("0.cand: cannot write it: File too large", done.stderr)
        self.assert_files()


class OtherFiles(SmallJob):
    def test_a_second_run_is_refused(self):
        first = self.freeze_part_way([*self.job, "-c", CHECKPOINT, "--witness-file", "witness"])
        Path("link").symlink_to(Path.cwd())
        for shared, options in (
            (CHECKPOINT, f"-o other -c {CHECKPOINT}"),
            ("link/0.cand", "-o link/0.cand"),
            ("witness", "-o other --witness-file witness"),
        ):
            arguments = [*self.inputs, *options.split()]
            self.assert_refused("orbitcomb", arguments, EXIT_FILE_KIND, f"{shared}: another run")
        Path("link").unlink()
        first.send_signal(signal.SIGCONT)
        self.assertEqual((first.wait(), self.rows("0.cand")), (0, self.expected))
        self.assert_files("0.cand", "witness")

    def test_the_next_run_clears_up_after_a_killed_one(self):
        first = self.freeze_part_way(self.job)
        self.assertTrue(list(Path().glob("0.cand.checkpoint.????????.tmp")))
        first.kill()
        Path("0.cand.my notes.tmp").touch()
        self.assert_finishes(self.job, "Resuming")
        self.assert_files("0.cand", "0.cand.my notes.tmp")

    def test_without_locks_two_runs_still_write_whole_files(self):
        line = command("orbitcomb", *self.job, *EVERY_TEMPLATE)
        runs = [subprocess.Popen(line, env=striking("fcntl", 1, "onward")) for _ in range(4)]
        self.assertEqual([process.wait() for process in runs], [0] * 4)
        self.assertEqual(self.rows("0.cand"), self.expected)
        self.assert_files("0.cand")

    def test_a_file_that_is_no_checkpoint_is_refused(self):
        Path("thesis").write_text("Chapter 1\n")
        arguments = [*self.job, "-c", "thesis"]
        self.assert_refused("orbitcomb", arguments, EXIT_FILE_KIND, "thesis: not an Orbitcomb")
        self.assertEqual(Path("thesis").read_text(), "Chapter 1\n")

    def test_another_jobs_checkpoint_is_kept(self):
        job = [*self.job, "-c", CHECKPOINT]
        for number in (1, 2):
            self.signal_part_way([*job, "-B", 100 + number], signal.SIGINT)
            theirs = CHECKPOINT.read_bytes()
            self.assertGreater(progress_in(CHECKPOINT), (0, 0))
            self.assert_finishes(job, f"other inputs or options.*as .*{CHECKPOINT}.old{number}")
            self.assertEqual(Path(f"{CHECKPOINT}.old{number}").read_bytes(), theirs)

    def test_standard_output_is_appended_to(self):
        Path("log").write_text("% earlier\n")
        with Path("log").open("a") as log:
            line = command("orbitcomb", *self.inputs, "-o", "/dev/stdout")
            subprocess.run(line, stdout=log, check=True)
        self.assertEqual(self.rows("log"), self.expected)
        self.assertTrue(Path("log").read_text().startswith("% earlier\n"))

    def test_a_full_standard_output_is_an_error(self):
        with Path("/dev/full").open("w") as full:
            line = command("orbitcomb-tool", "info", "0.bin4")
            done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
        self.assertEqual(done.returncode, EXIT_IO)
        self.assertIn("standard output: No space left", done.stderr)


class Gzip(SmallJob):
    def assert_bad(self, packed, words):
        Path("packed").write_bytes(packed)
        self.assert_refused("orbitcomb", [*self.job, "-t", "packed"], EXIT_IO, words)

    def test_members_and_padding(self):
        text = Path("bank").read_bytes()
        Path("packed").write_bytes(gzip.compress(text[:99]) + gzip.compress(text[99:]) + bytes(600))
        self.assertEqual(self.rows_of(*self.inputs, "-t", "packed"), self.expected)

    def test_appended_text_is_not_dropped(self):
        self.assert_bad(gzip.compress(b"900 0 0\n") + b"800 0 0\n", "followed by other data")

    def test_a_cut_at_the_end_of_a_buffer(self):
        for size in (2**14, 2**15, 2**16, 2**18):
            packer = zlib.compressobj(wbits=31)
            start = packer.compress(b"900 0 0\n" * (size // 8)) + packer.flush(zlib.Z_SYNC_FLUSH)
            self.assert_bad(start, f"truncated after {size} unpacked bytes")


if __name__ == "__main__":
    main()
