"""Tasks that nobody interrupts."""

import os
import re
import signal

from data_folder import shipped
from jobs import make_job
from programs import APP, devices, run
from scenario import FAILED, Scenario


class Tasks(Scenario):
    def run_short_job(self, **setup):
        job = make_job(self.folder / "job", templates=20)
        expected_rows = job.search_standalone("--backend", "cpu")
        client = self.start(job, **setup)
        self.assert_succeeds(expected_rows)
        return client

    def test_plain(self):
        client = self.run_short_job()
        header = client.output(0).read_text()
        self.assertIn("% User: 42 (Jocelyn %s & co)\n", header)
        self.assertRegex(header, r"% Host: 1919 \([0-9a-f]{32}\)\n% Date: \d{4}-\d\d-\d\dT")
        for line in (
            r"Orbitcomb [\d.]+ started at .* under BOINC [\d.]+",
            r"Using cpu: .*, 1 thread\)",
            r"Self-test passed",
            r"Finished workunit 1 of 1: \d+ candidates; 20 templates at [\d.]+ a second",
        ):
            self.assertRegex(client.stderr(), line)

    def test_threads_and_copied_files(self):
        client = self.run_short_job(
            app_info=shipped("threads/app_info.xml"),
            app_config=shipped("threads/app_config.xml"),
            copies_files=True,
        )
        self.assertIn(", 2 threads)", client.stderr())

    def test_corrupt_input(self):
        job = make_job(self.folder / "job", templates=20)
        workunit = job.folder / job.workunits[0]
        workunit.write_bytes(workunit.read_bytes()[:5000])
        client = self.start(job)
        self.assertEqual(client.wait_for_end(), (FAILED, 3))
        self.assertRegex(client.stderr(), r"error: .*beam0.bin4: .*truncated")

    def test_closing_the_client_ends_an_app_that_no_scenario_watched(self):
        client = self.start(make_job(self.folder / "job", templates=100000))
        client.wait_for_stderr("started at")
        app = client.next_app()
        client.apps.clear()
        os.kill(app.pid, signal.SIGSTOP)  # or it would notice the lost client and end by itself
        client.close()
        self.assertFalse(app.is_alive())

    def test_standalone_is_free_of_boinc(self):
        job = make_job(self.folder / "job", templates=2)
        before = {path.name for path in job.folder.iterdir()}
        job.search_standalone("--backend", "cpu")
        self.assertEqual({path.name for path in job.folder.iterdir()} - before, {"beam0.bin4.cand"})
        self.assertNotIn("libboinc", run("ldd", APP))

    def assert_waits_for_gpu(self, backend, vendor):
        # The client would not start a task whose plan class names an API that it has not found.
        app_info = re.sub(
            r"<plan_class>.*<", "<plan_class>gpu<", shipped(f"{backend}/app_info.xml")
        )
        client = self.start(
            make_job(self.folder / "job", templates=20),
            app_info=app_info,
            app_config=shipped("shared-gpu/app_config.xml"),
            pretend_gpu=vendor,
        )
        client.wait_for("a postponement", lambda: "postponed for" in client.log())
        self.assertRegex(
            client.log(), rf"postponed for 600 seconds: Waiting for {vendor} GPU 37: \w+"
        )
        self.assertIn("<gpu_usage>0.5", (client.slot / "init_data.xml").read_text())
        self.assertNotIn("Using", client.stderr())
        self.assertNotIn("Computation for task", client.log())

    def test_absent_cuda_gpu(self):
        self.assert_waits_for_gpu("cuda", "NVIDIA")

    def test_absent_opencl_gpu(self):
        if any(is_gpu and re.search("AMD|gfx", line) for line, is_gpu in devices("opencl")):
            self.skipTest("this machine has the AMD GPU that should be absent")
        self.assert_waits_for_gpu("opencl", "ATI")
