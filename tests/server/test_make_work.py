"""The work generator."""

import fcntl
import gzip
import os
import re
import shutil
import struct
from pathlib import Path

from harness import EXIT_FILE_KIND, EXIT_IO, EXIT_VALUE, main
from project import VALID, ProjectCase, parse_fragment, synthesize, text_of_upload

START_MJD_OFFSET = 16


def files_below(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def value_of(job, option):
    words = job["command_line"].split()
    return int(words[words.index(option) + 1])


class MakeWork(ProjectCase):
    def setUp(self):
        super().setUp()
        for seed in (1, 2, 3):
            synthesize(f"beams/{seed}.bin4", seed, samples=8192)

    def assert_refuses(self, words, exit_code, *said):
        self.assert_exit(self.project.try_make_work("beams", *words), exit_code, *said)
        self.assertEqual(self.project.jobs(), [])
        self.assertEqual(files_below(self.project.root / "download"), {})

    def test_a_second_run_adds_only_what_is_new(self):
        make_work = self.project.make_work
        self.assertEqual(len(make_work("beams", "--limit", 2)), 2)
        self.assertEqual(len(make_work("beams", "--limit", 2)), 1)
        self.assertEqual(make_work("beams"), [])
        shutil.copy("beams/1.bin4", "beams/0 copy.bin4")
        Path("orbits.bank").write_bytes(Path("orbits.bank").read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(make_work("beams", "--padding", "2.0", "--bundle", 2), [])
        synthesize("beams/2.bin4", 4, samples=8192)
        self.assertEqual(len(make_work("beams", "--limit", 1)), 1)
        (other_search,) = make_work("beams", "-f", 300, "--bundle", 16)
        self.assertEqual(other_search["command_line"].count("-i "), 3)

    def test_a_dry_run_lists_the_same_jobs_and_changes_nothing(self):
        for words in (["--limit", 1], ["--bundle", 2]):
            before = files_below(self.project.root)
            dry = self.project.try_make_work("beams", "--dry-run", *words).stdout.splitlines()
            self.assertEqual(files_below(self.project.root), before)
            real = self.project.try_make_work("beams", *words).stdout.splitlines()
            self.assertEqual((dry[:-1], len(dry)), (real[:-1], 2))

    def test_parts_cover_the_bank_evenly(self):
        jobs = self.project.make_work("beams", "--split", 5, "--limit", 1)
        options = ("--start-template-id", "--no-of-templates")
        ranges = [tuple(value_of(job, option) for option in options) for job in jobs]
        self.assertEqual(ranges, [(0, 3), (3, 4), (7, 4)])
        # BOINC deletes a job's workunit when that job ends.
        self.assertEqual(len({job["files"][0] for job in jobs}), 3)
        (whole,) = self.project.make_work("beams", "--split", 11, "--limit", 1)
        self.assertNotIn("templates", whole["command_line"])

    def test_limits_and_estimates_follow_the_job(self):
        (single,) = self.project.make_work("beams", "--limit", 1, "--deadline", 0.5, "--batch", 7)
        (pair,) = self.project.make_work("beams", "--bundle", 2, "--quorum", 3)
        operations = (11 + 30) * 1.5 * 16384 * 14
        self.assertAlmostEqual(single["credit"] * 86400e9 / 200 / operations, 1, places=5)
        self.assertAlmostEqual(pair["credit"] / single["credit"], 2, places=4)
        self.assertAlmostEqual(single["rsc_fpops_est"], operations / 2.4e10 * 5e9, delta=1)
        self.assertAlmostEqual(pair["rsc_fpops_est"], 2 * single["rsc_fpops_est"], delta=1)
        self.assertAlmostEqual(single["rsc_fpops_bound"] / single["rsc_fpops_est"], 100, places=3)
        self.assertEqual((single["delay_bound"], single["batch"]), (43200, 7))
        self.assertEqual((pair["min_quorum"], pair["target_nresults"]), (3, 3))
        self.assertGreater(pair["rsc_disk_bound"], single["rsc_disk_bound"])
        kept = [bool(file.findall("no_delete")) for file in parse_fragment(pair["xml"])[:4]]
        self.assertEqual(kept, [False, False, True, True])

    def test_jobs_are_sized_for_their_hosts(self):
        """A search takes a core 1e-5 minutes, and a GPU 240 times less."""
        project = self.project.install("--size-classes")
        parts = project.make_work("beams", "--limit", 1, "--for", "cpu", "--minutes", 3.3e-6)
        self.assertEqual([value_of(job, "--no-of-templates") for job in parts], [3, 4, 4])
        (pair,) = project.make_work("beams", "--for", "gpu", "--minutes", 3.3e-6)
        self.assertEqual(pair["command_line"].count("-i "), 2)
        self.assertEqual([job["size_class"] for job in (parts[0], pair)], [0, 1])
        for seed in range(4, 18):
            synthesize(f"beams/{seed}.bin4", seed, samples=8192)
        done = project.try_make_work("beams", "--for", "gpu", "--audit", "--dry-run")
        self.assert_exit(done, 0, "will take only")
        self.assertIn("would be created: 2.", done.stdout)

    def test_accelerations_go_out_as_the_bank_that_a_lone_search_would_make(self):
        project, limits = self.project, ["--acc-max", 1e6, "-f", 300]
        order = ["make-work", "../beams", *limits, "--limit", 1]
        self.assert_refuses(["--acc-max", 5], EXIT_VALUE, "exclude")
        self.assert_exit(project.tool(*order), EXIT_VALUE, "--tobs")
        self.assert_exit(project.tool(*order, "--tobs", 1), EXIT_VALUE, "has 1.04858 s of data")
        self.assert_exit(project.tool(*order, "--tobs", 1.048576), 0)
        (job,) = project.jobs()
        (upload,) = project.compute(job)
        self.assert_exit(project.init([upload]), VALID)
        self.search("-i", "beams/1.bin4", *limits, backend="cpu")
        hashes = [
            re.search("% Search.*", text)[0]
            for text in (text_of_upload(upload), Path("result.cand").read_text())
        ]
        self.assertEqual(hashes[0], hashes[1])

    def test_a_search_in_stages_goes_out_with_its_halves_bank_and_in_parts(self):
        project, limits = self.project, ["--acc-max", 3e7, "-f", 1000, "--staged"]
        order = ["make-work", "../beams", *limits, "--tobs", 1.048576, "--limit", 1]
        self.assert_refuses(["--staged", "--audit"], EXIT_VALUE, "drop -t")
        self.assert_exit(project.tool(*order), EXIT_VALUE, "needs --audit")
        self.assert_exit(project.tool(*order, "--audit", "--split", 9), EXIT_VALUE, "at least 16")
        self.assert_exit(project.tool(*order, "--audit", "--split", 32), 0)
        jobs = project.jobs()
        self.assertGreater(len(jobs), 1)
        for job in jobs:
            self.assertIn("--acc-max 30000000.0 --tobs 1.048576 --staged", job["command_line"])
            uploads = project.compute(job)
            self.assert_exit(project.init(uploads), VALID)
            self.assert_exit(project.assimilate(job, uploads), 0)
        self.assertEqual(project.listed("jobs"), [])

    def test_without_whitening_no_zap_list_travels(self):
        words = ["make-work", "../beams", "-t", "../orbits.bank", "-l", "../bands.zap", "--limit=1"]
        self.assert_exit(self.project.tool(*words, "-B", 50), 0, "zapping needs --whitening")
        (job,) = self.project.jobs()
        self.assertEqual(len(job["files"]), 2)
        self.assertTrue(self.project.compute(job))

    def test_a_beam_is_one_source_at_about_one_time(self):
        for seed, later_s in ((2, 0.1), (3, 2)):
            content = bytearray(gzip.decompress(Path(f"beams/{seed}.bin4").read_bytes()))
            (start_mjd,) = struct.unpack_from("<d", content, START_MJD_OFFSET)
            struct.pack_into("<d", content, START_MJD_OFFSET, start_mjd + later_s / 86400)
            Path(f"beams/{seed}.bin4").write_bytes(content)
        synthesize("beams/4.bin4", 4, source="another", samples=8192)
        self.project.make_work("beams", "--bundle", 4)
        beams = self.project.query("SELECT beam_id FROM searches ORDER BY workunit")
        self.assertEqual(beams, [(1,), (1,), (2,), (3,)])

    def test_only_plain_characters_reach_boinc(self):
        odd = 'it\'s <a> $(touch x);\n"ü" --b.bin4'
        Path("beams/1.bin4").rename(Path("beams", odd))
        (job,) = self.project.make_work("beams", "--bundle", 3)
        del job["xml"]
        for word in [*job.pop("files"), *job.values()]:
            self.assertRegex(str(word), r"\A[A-Za-z0-9_./+ -]+\Z")
        self.assertIn((odd,), self.project.query("SELECT workunit FROM searches"))

    def test_header_text_and_the_banks_name_stay_text_up_to_the_list(self):
        odd = "=x'); DROP TABLE jobs; -- <a>&\"$(touch x)`"
        synthesize("more/odd.bin4", 4, amplitude=0.2, source=odd)
        bank = Path(shutil.copy("orbits.bank", odd)).resolve()
        (job,) = self.project.make_work("more", "-t", bank)
        self.assertNotIn("DROP", str(job))
        self.assert_exit(self.project.assimilate(job, self.project.compute(job)), 0)
        self.assertEqual(self.project.listed("candidates")[0]["source"], f"'{odd}")
        self.assertEqual(list(Path().rglob("x")), [])

    def test_bad_orders_are_refused(self):
        self.assert_refuses(["-f", "1'"], EXIT_VALUE, "--f-max", "only letters")
        self.assert_refuses(["-f", " 1"], EXIT_VALUE, "--f-max", "only letters")
        self.assert_refuses(["-f", "100"], EXIT_VALUE, "1.bin4", "would search nothing")
        self.assert_refuses(["-P", "11"], EXIT_VALUE, "--padding")
        self.assert_refuses(["-P", "1." + "0" * 600], EXIT_VALUE, "512 bytes")
        self.assert_refuses(["--backend", "cuda"], EXIT_VALUE, "unknown option")
        self.assert_refuses(["--pb-min", 600], EXIT_VALUE, "needs --staged")
        self.assert_refuses(["--quorum", 1], EXIT_VALUE, "needs --audit")
        self.assert_refuses(["--bundle", 2, "--split", 2], EXIT_VALUE, "exclude")
        self.assert_refuses(["--audit-share", 0.5], EXIT_VALUE, "needs --audit")
        self.assert_refuses(["--for", "gpu"], EXIT_VALUE, "--size-classes")
        self.assert_refuses(["--for", "gpu", "--bundle", 2], EXIT_VALUE, "excludes")
        self.assert_refuses(["--minutes", 5], EXIT_VALUE, "needs --for")
        self.assert_refuses(["--project", "bin"], EXIT_FILE_KIND, "config.xml")
        self.assert_refuses(["templates"], EXIT_FILE_KIND, "holds no .bin4")
        Path("orbits.bank").write_text("1000 0.1 0\n" * 1001)
        self.assert_refuses(["--split", 1], EXIT_VALUE, "1001 parts")

    def test_one_bad_input_makes_no_job(self):
        Path("beams/4.bin4").write_bytes(Path("beams/3.bin4").read_bytes()[:-20])
        self.assert_refuses([], EXIT_IO, "4.bin4")
        Path("beams/4.bin4").unlink()
        for name in ("4.dat", "4.inf", "4.tim"):
            Path("beams", name).touch()
            self.assert_refuses([], EXIT_FILE_KIND, name, "orbitcomb-tool convert")
            Path("beams", name).rename(Path("beams", name).with_stem("3"))
        self.assertEqual(len(self.project.make_work("beams")), 3)

    def test_a_job_that_would_overrun_boincs_buffers_is_refused(self):
        config = self.project.root / "config.xml"
        config.write_text(config.read_text().replace("/upload<", f"/{'long/' * 60}upload<"))
        self.assert_refuses(["--bundle", 3, "--audit"], EXIT_VALUE, "script_validator", "--bundle")
        for seed in range(4, 15):
            synthesize(f"beams/{seed}.bin4", seed, samples=8192)
        self.assert_refuses(["--bundle", 14, "--audit"], EXIT_VALUE, "client", "--bundle")

    def test_an_interrupted_run_is_completed(self):
        project = self.project
        project.root.joinpath("bin/create_work").rename(project.root / "bin/real")
        for script, said in (
            ("echo no database; exit 1", "no database"),
            ("exit 0", "did not create"),
            ('bin/real "$@"; kill -9 $PPID', ""),
        ):
            project.set_program("create_work", script)
            done = project.try_make_work("beams")
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(said, done.stderr)
            self.assertEqual([job["state"] for job in project.listed("jobs")], ["planned"] * 3)
        project.restore_program("create_work")
        Path("beams/3.bin4").rename("3.bin4")
        self.assert_exit(project.try_make_work("beams"), 0, "3.bin4")
        self.assertEqual(len(project.jobs()), 2)
        states = [job["state"] for job in project.listed("jobs")]
        self.assertEqual(states, ["created", "created", "failed"])
        Path("3.bin4").rename("beams/moved.bin4")
        self.assertEqual(len(project.make_work("beams", "--retry-failed")), 1)

    def test_two_runs_cannot_overlap(self):
        self.project.database.parent.mkdir()
        folder = os.open(self.project.database.parent, os.O_RDONLY)
        self.addCleanup(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        self.assert_refuses([], EXIT_IO, "another run")

    def test_an_edited_pattern_shapes_new_jobs_only(self):
        pattern = self.project.root / "templates/orbitcomb_out.pattern"
        original = pattern.read_text()
        pattern.write_text(original.replace("{results}", "{result}"))
        self.assert_refuses([], EXIT_VALUE, "orbitcomb_out.pattern", "{result}")
        templates = []
        for text in (original, original.replace("\n", "\r\n"), re.sub(".*gzip.*\n", "", original)):
            pattern.write_text(text)
            templates += self.project.make_work("beams", "--limit", 1)
        self.assertEqual(templates[0]["result_template"], templates[1]["result_template"])
        packs = ["gzip" in self.project.new_result(job)[1] for job in templates]
        self.assertEqual(packs, [True, True, False])


if __name__ == "__main__":
    main()
