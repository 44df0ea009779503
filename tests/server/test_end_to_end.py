"""From a folder of workunits, through two real clients and the hooks, to the pulsar in the list."""

import re
import shutil
import time
from pathlib import Path

from client import Client, text_of, wait_for
from data_folder import PLATFORM, Setup, block, tags
from jobs import Job
from programs import client_program
from project import (
    INVALID,
    PULSAR_HZ,
    PULSAR_ORBIT,
    VALID,
    ProjectCase,
    parse_fragment,
    rewrite_upload,
    rows_in,
    synthesize,
)
from scenario import UPLOADING

RESOURCES = ("rsc_fpops_est", "rsc_fpops_bound", "rsc_memory_bound", "rsc_disk_bound")


def as_scheduled(job, result_name, result_xml):
    """What the scheduler adds to the two templates, and the client once it has downloaded."""
    resources = {name: job[name] for name in RESOURCES}
    workunit = tags(name=job["wu_name"], app_name="orbitcomb", version_num=1, **resources)
    result = tags(name=result_name, wu_name=job["wu_name"], platform=PLATFORM, version_num=1)
    result += tags(state=2, report_deadline=time.time() + job["delay_bound"])
    inputs = job["xml"].replace("</file_info>", tags(status=1) + "</file_info>")
    inputs = inputs.replace("<workunit>\n", f"<workunit>\n{workunit}")
    outputs = result_xml.replace("<result>\n", f"<result>\n{result}")
    return f"{inputs}\n{outputs}\n"


class Volunteer:
    """A real client that holds a result of each job, and may not use the network."""

    def __init__(self, folder, project, jobs):
        self.project = project
        self.client = client = Client(Path(folder).resolve(), Setup(), Job(Path(), []))
        self.results = {job["wu_name"]: project.new_result(job) for job in jobs}
        tasks = "".join(as_scheduled(job, *self.results[job["wu_name"]]) for job in jobs)
        tasks = tasks.replace("http://127.0.0.1/", client.url)
        # A state file names each file once, though jobs share the bank.
        files = dict.fromkeys(re.findall(r"<file_info>.*?</file_info>\n", tasks, re.DOTALL))
        tasks = re.sub(r"<file_info>.*?</file_info>\n", "", tasks, flags=re.DOTALL)
        parts = [block("project", master_url=client.url), *files, tasks]
        state = block("client_state", *parts, tags(user_network_request=3))
        (client.folder / "client_state.xml").write_text(state)
        for name in {name for job in jobs for name in job["files"]}:
            shutil.copy(project.path("download", name), client.project)

    def finish(self):
        """Returns the state and exit status of each task."""
        client, count = self.client, len(self.results)
        try:
            wait_for("all tasks", lambda: client.log().count("Computation for task") == count)
        except AssertionError as error:
            raise AssertionError(client.evidence()) from error
        client.quit()
        client.wait_until_gone()
        state = text_of(client.folder / "client_state.xml")
        pattern = r"<result>.*?<exit_status>(.*?)<.*?<state>(.*?)<"
        return [(int(b), int(a)) for a, b in re.findall(pattern, state, re.DOTALL)]

    def upload(self, job):
        files = parse_fragment(self.results[job["wu_name"]][1]).iter("file_info")
        names = [file.findtext("name") for file in files]
        copies = [(self.client.project / name, self.project.path("upload", name)) for name in names]
        return [shutil.copyfile(*pair) for pair in copies]


class EndToEnd(ProjectCase):
    def make_jobs(self):
        """One beam at five trial DMs, with the pulsar brightest at 30, and a beam of noise."""
        beam = {"single/10": 0.1, "bundled/20": 0.2, "split/30": 0.4, "bundled/40": 0.2}
        for seed, (name, amplitude) in enumerate((beam | {"audited/50": 0.15}).items()):
            synthesize(f"{name}.bin4", seed + 1, amplitude, "J1234", dm=name[-2:])
        synthesize("bundled/noise.binary", 9, source="empty")
        orders = {
            "single": [],
            "bundled": ["--bundle", 3, "--audit"],
            "split": ["--split", 5],
            "audited": ["--audit", "--quorum", 1],
        }
        jobs = {name: self.project.make_work(name, *words) for name, words in orders.items()}
        self.assertEqual([len(made) for made in jobs.values()], [1, 1, 3, 1])
        return [job for made in jobs.values() for job in made]

    def run_clients(self, jobs):
        replicated = [job for job in jobs if job["target_nresults"] == 2]
        volunteers = [Volunteer("a", self.project, jobs), Volunteer("b", self.project, replicated)]
        for volunteer in volunteers:
            self.addCleanup(volunteer.client.close)
            volunteer.client.start()
        for volunteer in volunteers:
            ends = volunteer.finish()
            self.assertEqual(set(ends), {(UPLOADING, 0)}, volunteer.client.evidence())
            self.assertEqual(len(ends), len(volunteer.results))
        return volunteers

    def test_a_search_in_stages_finds_a_pulsar_that_can_be_exported(self):
        client_program()
        project = self.project
        synthesize("staged/1.bin4", 1, 0.2, "J1234")
        limits = "--pb-min", 50, "--pb-max", 100, "--mc-max", 1000
        order = (
            "make-work",
            "../staged",
            "--staged",
            "--audit",
            *limits,
            "-f",
            200,
            "-l",
            "../bands.zap",
        )
        self.assert_exit(project.tool(*order, "--tobs", 8.388608), 0)
        (job,) = project.jobs()
        results = [volunteer.upload(job) for volunteer in self.run_clients([job])]
        for uploads in results:
            self.assert_exit(project.init(uploads), VALID)
        self.assert_exit(project.compare(*results), VALID)
        self.assert_exit(project.assimilate(job, results[0]), 0)
        best = project.listed("candidates")[0]
        self.assertAlmostEqual(float(best["frequency_hz"]), PULSAR_HZ, delta=1)
        export = project.tool("export", "--csv", "-o", "../row", "--search", best["search"])
        self.assert_exit(export, 0)
        self.assertNotIn("not those of the search", export.stderr)

    def test_the_pulsar_reaches_the_list(self):
        client_program()
        project, jobs = self.project, self.make_jobs()
        volunteers = self.run_clients(jobs)
        for job in reversed(jobs):
            results = [volunteer.upload(job) for volunteer in volunteers[: job["min_quorum"]]]
            for uploads in results:
                self.assert_exit(project.init(uploads), VALID)
            if len(results) == 2:
                self.assert_exit(project.compare(*results), VALID)
                self.assert_exit(project.compare(*reversed(results)), VALID)
            self.assert_exit(project.assimilate(job, results[0]), 0)

        self.assertEqual(project.listed("jobs"), [])
        for workunit in sorted(Path().glob("*/*.bin*")):
            self.assert_stored(workunit.name, self.rows_standalone(workunit))
        best = project.listed("candidates")[0]
        self.assertAlmostEqual(float(best["frequency_hz"]), PULSAR_HZ, delta=0.1)
        for name, value in zip(("period_s", "radius_lt_s", "phase_rad"), PULSAR_ORBIT, strict=True):
            self.assertAlmostEqual(float(best[name]), value, places=6)
        names = ("source", "workunit", "dm", "dm_count", "dm_low", "dm_high")
        self.assertEqual(
            [best[name] for name in names], ["J1234", "30.bin4", "30.0", "5", "10.0", "50.0"]
        )

        rewrite_upload(results[1][0], lambda text: text.replace(rows_in(text)[0] + "\n", ""))
        self.assert_exit(project.compare(*results), INVALID)
