"""From the database to people: finders, totals, the progress page, reports and exports."""

import csv
import html
import re
from pathlib import Path

from harness import BIN, EXIT_FILE_KIND, EXIT_IO, EXIT_VALUE, main
from project import OPTIONS, PULSAR_HZ, VALID, ProjectCase, call, must, synthesize

ODD_NAME = '<b>Zoë & "co"</b>'
HAS_PAGES = call(BIN / "orbitcomb-tool", "report", "--help").returncode == 0


def table_in(path):
    with Path(path).open() as table:
        return list(csv.DictReader(table))


class Science(ProjectCase):
    def setUp(self):
        super().setUp()
        for seed in (1, 2):
            synthesize(f"beams/{seed}.bin4", seed, amplitude=0.4 / seed, dm=seed)

    def finish(self, job):
        self.assert_exit(self.project.assimilate(job, self.project.compute(job)), 0)

    def test_the_finders_are_those_whom_boinc_found_valid(self):
        job = self.project.make_work("beams")[0]
        for user in ((1, ODD_NAME), (2, "second"), (3, "cheat", 2)):
            self.project.credit_to(job, *user)
        self.finish(job)
        finders = self.project.listed("candidates")[0]["finders"]
        self.assertEqual(finders, f"{ODD_NAME} (user 1, host 101), second (user 2, host 102)")
        times = self.project.query("SELECT DISTINCT received_at FROM results")
        self.assertEqual(times, [("1970-01-02 00:00:00",)])

    def test_a_row_of_a_split_search_belongs_to_the_part_with_its_template(self):
        Path("orbits.bank").write_text("900 0.001 1\n60 0.02 2\n800 0.001 3\n")
        for user_id, job in enumerate(self.project.make_work("beams", "--split", 1, "--limit", 1)):
            self.project.credit_to(job, user_id, f"part{user_id}")
            self.finish(job)
        parts = {"900.0": "part0", "60.0": "part1", "800.0": "part2"}
        rows = self.project.listed("candidates", "--tolerance", 0)
        self.assertGreater(len({row["period_s"] for row in rows}), 1)
        for row in rows:
            self.assertEqual(row["finders"].split()[0], parts[row["period_s"]])

    def test_an_acceleration_search_is_stored_and_exported_whole(self):
        project, method = self.project, ["--method", "precise"]
        Path("orbits.bank").write_text("A -60000 2.5 1\n")
        (job,) = project.make_work("beams", "--limit", 1, "--audit", *method)
        uploads = project.compute(job)
        self.assert_exit(project.init(uploads), VALID)
        self.assert_exit(project.assimilate(job, uploads), 0)
        best = project.listed("candidates")[0]
        found = [best[name] for name in ("period_s", "acceleration_m_s2", "jerk_m_s3", "epoch_s")]
        self.assertEqual(found, ["0.0", "-60000.0", "2.5", "1.0"])
        self.assert_same_export(best, *method)

    def test_a_filterbank_gives_its_pulsar_once_and_at_its_dm(self):
        project = self.project
        signals = ["--pulsar", "41.3,1.2", "--dm", 60, "--tone", "100,0.3"]
        self.succeed("orbitcomb-tool", "synth", "-o", "obs.fil", "--samples", 30000, *signals)
        Path("orbits.bank").write_text("1000 0 0\n")
        order = ["--dm-max", 90, "--dm-step", 30, "--bundle", 4, "-B", 100]
        self.assert_exit(project.try_make_work("obs.fil"), EXIT_VALUE, "--dm-max")
        self.assert_exit(project.try_make_work("beams", *order), EXIT_VALUE, "filterbank")
        self.assertIn("created: 1", project.try_make_work("obs.fil", *order, "-n").stdout)
        self.assertEqual(list(project.root.rglob("*.bin4")), [])
        (job,) = project.make_work("obs.fil", *order)
        self.assertEqual(project.query("SELECT DISTINCT fft_length FROM searches"), [(2 * 32768,)])
        again = project.try_make_work("obs.fil", *order)
        self.assertEqual(
            (again.stdout, again.stderr), ("Workunits found: 4. Jobs created: 0.\n", "")
        )
        self.finish(job)

        def signals_listed(*words):
            rows = project.listed("candidates", "--min-significance", 15, *words)
            return {round(float(row["frequency_hz"])): (row["dm"], row["mark"]) for row in rows}

        self.assertGreater(len(signals_listed()), 4)
        self.assertEqual(signals_listed("--sift"), {41: ("60.0", ""), 100: ("0.0", "interference")})

    def assert_same_export(self, candidate, *words):
        """As from the result of the same search, made here."""
        workunit = Path("beams/1.bin4").resolve()
        self.search("-i", workunit, "-t", "orbits.bank", "-l", "bands.zap", *OPTIONS, *words)
        rows = ["--csv", "-r", candidate["row"]]
        self.succeed("orbitcomb-tool", "export", "result.cand", "-o", "file", *rows)
        stored = ["--project", "p", "--search", candidate["search"]]
        done = self.succeed("orbitcomb-tool", "export", *stored, "-o", "stored", *rows)
        self.assertNotIn("not those of the search", done.stderr)
        self.assertEqual(len(table_in("stored.csv")), 1)
        self.assertEqual(table_in("stored.csv"), table_in("file.csv"))

    def test_a_candidate_is_followed_up_after_boinc_has_deleted_its_files(self):
        project = self.project
        job = project.make_work("beams")[0]
        self.finish(job)
        for path in [*project.root.glob("upload/*/*"), project.path("download", job["files"][0])]:
            path.unlink()
        best = project.listed("candidates")[0]
        self.assert_same_export(best)
        export = ["export", "--csv", "-o", "../moved", "--search"]
        self.assert_exit(project.tool(*export, "abc"), EXIT_VALUE, 'no finished search "abc"')
        Path("beams/1.bin4").rename("moved.bin4")
        self.assert_exit(project.tool(*export, best["search"]), EXIT_IO, "1.bin4", "with -i")
        moved = [best["search"], "-i", "../moved.bin4"]
        self.assert_exit(project.tool(*export, *moved), 0)
        if not HAS_PAGES:
            self.skipTest("this build has no report")
        report = ["report", "-r", 1, "--search", *moved, "-o"]
        self.assert_exit(project.tool(*report, project.database), EXIT_FILE_KIND, "overwritten")
        self.assert_exit(project.tool(*report, "../page.html"), 0)
        self.assertIn(f"{float(best['frequency_hz']):.4f}", Path("page.html").read_text())

    def test_totals_give_the_pace_of_the_last_day(self):
        project = self.project
        for seed in (3, 4, 5, 6):
            synthesize(f"beams/{seed}.bin4", seed)
        project.make_work("beams", "--limit", 1, "--batch", 8)
        project.make_work("beams", "--batch", 7)
        project.query("UPDATE jobs SET planned_at = datetime('now', '-3 days')")
        for job_id, state, hours in ((2, "done", 48), (3, "done", 5), (4, "failed", 1)):
            change = "UPDATE jobs SET state = ?, changed_at = datetime('now', ?) WHERE id = ?"
            project.query(change, state, f"-{hours} hours", job_id)
        totals = [list(batch.values()) for batch in project.listed("jobs", "--totals")]
        expected = ["7,5,2,2,0,1,50.0,1.0,2.0", "8,1,0,1,0,0,0.0,0.0,"]
        self.assertEqual(totals, [line.split(",") for line in expected])
        project.query("UPDATE jobs SET planned_at = datetime('now', '-6 hours')")
        young = project.listed("jobs", "--totals")[0]
        self.assertAlmostEqual(float(young["days_left"]), 0.5, delta=0.02)
        self.assertIn("days_left", project.tool("jobs").stdout)

    def test_the_progress_page_shows_candidates_only_if_asked(self):
        if not HAS_PAGES:
            self.skipTest("this build has no pages")
        project = self.project

        def page(*words):
            must("bin/orbitcomb-tool", "progress", "-o", "page.html", *words, folder=project.root)
            return (project.root / "page.html").read_text()

        job = project.make_work("beams")[0]
        self.assertIn("<dd>0 of 2<", page())
        project.credit_to(job, 1, ODD_NAME)
        self.finish(job)
        plain = page()
        self.assertIn("<dd>1 of 2<", plain)
        self.assertNotRegex(plain, rf"Zoë|<td>{PULSAR_HZ:.0f}\.")
        project.query("UPDATE beams SET right_ascension_hhmmss = 60000, declination_ddmmss = 0")
        shown = page("--candidates", 1, "--title", ODD_NAME)
        self.assertRegex(shown, rf"<td>{PULSAR_HZ:.0f}\.")
        self.assertNotIn("<b>", shown)
        self.assertEqual(html.unescape(shown).count(ODD_NAME), 3)
        paths = [
            re.search('alt="Sky covered".*', text)[0].count("<path") for text in (plain, shown)
        ]
        self.assertEqual(paths[1], paths[0] + 1)
        done = project.tool("progress", "-o", project.database)
        self.assert_exit(done, EXIT_FILE_KIND, "overwritten")


if __name__ == "__main__":
    main()
