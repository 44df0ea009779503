"""--witness-file changes no row, and is safe across checkpoints."""

from pathlib import Path

from harness import EXIT_FILE_KIND, case_arguments, main
from interruptions import InterruptedCase

MEMBERS, TEMPLATES = 2, 200


class Witnesses(InterruptedCase):
    def make_jobs(self):
        plain = self.make_job(MEMBERS, TEMPLATES)
        return plain, [*plain, *(f"--witness-file={n}.witness" for n in range(MEMBERS))]

    def finish_with_witnesses(self, job):
        messages, rows = self.finish(job)
        paths = [Path(f"{n}.witness") for n in range(MEMBERS)]
        witnesses = [path.read_text() for path in paths]
        for path in paths:
            path.unlink()
        return messages, (rows, witnesses)

    def test_a_broken_run_that_loses_a_finished_witness(self):
        _, job = self.make_jobs()
        _, expected = self.finish_with_witnesses(job)
        layout = rf"\A% Orbitcomb witness: 1\n% Search: \w{{16}}\n% Templates: {TEMPLATES} from 0\n"
        self.assertRegex(expected[1][0], layout + rf"([\d.]+ \d+\n){{{TEMPLATES}}}%DONE%\n\Z")
        self.stop_at((0, 10), job)
        self.stop_at((1, 10), job)
        self.assertEqual(Path("0.witness").read_text(), expected[1][0])
        Path("0.witness").unlink()
        messages, found = self.finish_with_witnesses(job)
        self.assertIn("Resuming workunit 2 of 2", messages)
        self.assertEqual(found, expected)

    def test_a_checkpoint_without_witnesses_is_foreign(self):
        plain, job = self.make_jobs()
        _, expected_rows = self.finish(plain)
        self.stop_at((0, 10), plain)
        messages, rows = self.finish(job)
        self.assertIn("other inputs or options; starting afresh", messages)
        self.assertEqual(rows, expected_rows)

    def test_outputs_are_checked_first(self):
        Path("bank").write_text("1000 0 0\n")
        search = [*case_arguments("offset"), "-t", "bank", "-o", "result"]
        for options, words in (
            ("--witness-file a --witness-file b", "its own --witness-file"),
            ("--witness-file result", "twice"),
            ("--witness-file a -c a", "twice"),
            ("--witness-file bank", "it is an input"),
        ):
            self.assert_refused("orbitcomb", search + options.split(), EXIT_FILE_KIND, words)


if __name__ == "__main__":
    main()
