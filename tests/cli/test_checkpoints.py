"""However a run is broken off, the same command ends with the rows of an unbroken run."""

import random
import signal
import time
from pathlib import Path

from harness import main
from interruptions import CHECKPOINT, InterruptedCase, saved_progress

MEMBERS, TEMPLATES = 3, 300


class Checkpoints(InterruptedCase):
    def setUp(self):
        super().setUp()
        self.job = self.make_job(MEMBERS, TEMPLATES)
        _, self.expected = self.finish(self.job)
        self.assertEqual([len(rows) for rows in self.expected], [100] * MEMBERS)

    def assert_finishes(self, words):
        messages, rows = self.finish(self.job)
        self.assertRegex(messages, words)
        self.assertEqual(rows, self.expected)

    def test_kills_at_random_moments(self):
        chance = random.Random(1)
        moments = {divmod(n, TEMPLATES) for n in chance.sample(range(TEMPLATES * 5 // 2), 30)}
        for moment in sorted(moments):
            before = saved_progress()
            process = self.run_until(moment, self.job)
            process.send_signal(signal.SIGCONT)
            time.sleep(chance.uniform(0, 0.003))
            process.kill()
            self.assertEqual((process.wait(), process.stderr.read()), (-signal.SIGKILL, ""))
            self.assertGreaterEqual(saved_progress(), before)
            for result in Path().glob("*.cand"):
                self.assertEqual(self.rows(result), self.expected[int(result.stem)])
        self.assert_finishes("Resuming workunit 3 of 3")

    def test_signals_stop_the_run_with_a_checkpoint(self):
        self.stop_at((0, 10), self.job, stop_signal=signal.SIGINT)
        self.assertFalse(Path("0.cand").exists())
        self.stop_at((1, 10), self.job, stop_signal=signal.SIGTERM)
        self.assert_finishes(f"Resuming workunit 2 of 3 after {saved_progress()[1]} of")

    def test_a_finished_member_is_kept_and_a_lost_one_is_redone(self):
        self.stop_at((2, 10), self.job)
        Path("0.cand").unlink()
        kept = Path("1.cand").stat()
        self.succeed("orbitcomb", "--backend", "cpu", *self.job, "-c", CHECKPOINT)
        self.assertEqual(Path("1.cand").stat().st_ino, kept.st_ino)
        self.assertEqual([self.rows(f"{n}.cand") for n in range(MEMBERS)], self.expected)

    def test_a_damaged_checkpoint_gives_a_fresh_start(self):
        self.stop_at((0, 10), self.job)
        good = CHECKPOINT.read_bytes()
        for damaged in (b"", good[:-1], good[:40] + bytes(8) + good[48:]):
            CHECKPOINT.write_bytes(damaged)
            self.assert_finishes(f"warning: {CHECKPOINT}: .*starting afresh")

    def test_a_foreign_checkpoint_gives_a_fresh_start(self):
        Path("zap").write_text("100 200\n")
        Path("other.bank").write_text(Path("bank").read_text().replace("1000.0", "1001.0", 1))
        swapped = [{"0.bin4": "1.bin4", "1.bin4": "0.bin4"}.get(word, word) for word in self.job]
        unwhitened = [word for word in self.job if word != "-W"]
        changes = (["-f", 399], ["-A", 0.9], ["-P", 3], ["-B", 999], ["-l", "zap"])
        others = [[*self.job, *change] for change in (*changes, ["-t", "other.bank"])]
        for other in (*others, swapped, unwhitened):
            with self.subTest(other[-2:]):
                self.stop_at((0, 10), other)
                self.assert_finishes("other inputs or options; starting afresh")


if __name__ == "__main__":
    main()
