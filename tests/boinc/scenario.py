"""What the scenarios share: a client of their own, and the checks on how a task stops and ends."""

import shutil
import tempfile
import time
import unittest
from pathlib import Path

from client import Client, wait_for
from data_folder import Setup
from programs import WORK, client_program

STOP_SECONDS = 2
FAILED, UPLOADING, ABORTED = 3, 4, 6  # the client's states of a task
NEVER_SECONDS = 100000  # between checkpoints, so that any checkpoint comes from an order


class Scenario(unittest.TestCase):
    def setUp(self):
        client_program()
        WORK.mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(dir=WORK))
        self.addCleanup(shutil.rmtree, self.folder)
        self.client = None

    def run(self, result=None):
        problems = len(result.failures) + len(result.errors)
        self.evidence = ""
        super().run(result)
        if len(result.failures) + len(result.errors) > problems:
            print(self.evidence, flush=True)

    def tearDown(self):
        if self.client:
            self.evidence = self.client.evidence()
            self.client.close()

    def start(self, job, **setup):
        self.client = Client(self.folder / "data", Setup(**setup), job)
        self.client.start()
        return self.client

    def assert_prompt(self, what, seconds):
        print(f"{what} took {seconds:.2f} s", flush=True)
        self.assertLess(seconds, STOP_SECONDS, what)

    def assert_exits(self, app, what, action):
        self.assertTrue(app.is_alive())
        action()
        start = time.monotonic()
        wait_for("the app's exit", lambda: not app.is_alive())
        self.assert_prompt(what, time.monotonic() - start)

    def assert_pauses(self, app):
        self.client.order("suspend")
        self.assert_prompt("suspend", app.seconds_until_idle(STOP_SECONDS + 1.2))
        self.assertTrue(app.is_alive())

    def assert_succeeds(self, expected_rows):
        self.assertEqual(self.client.wait_for_end(), (UPLOADING, 0))
        self.assertTrue(all(expected_rows), "the job should have candidates")
        self.assertEqual(self.client.rows(), expected_rows)
        for fractions in self.client.reported_fractions():
            self.assertEqual(fractions, sorted(fractions))
            self.assertNotIn(0, fractions)

    def assert_lost_no_work(self):
        """The second start reported at once as much progress as the first had reached."""
        first, second = self.client.reported_fractions()
        self.assertGreaterEqual(second[0], first[-1])

    def assert_saved_on_order(self):
        """With no timed checkpoints, only an order saves a workunit that is under way."""
        self.assert_lost_no_work()
        self.assertRegex(self.client.stderr(), r"Resuming workunit \d of \d after [1-9]")

    def assert_stops_promptly_in_phase(self, reach_phase):
        """Gives each order after `reach_phase(app, start_count)`, in a task that never ends."""
        client = self.client

        def app_in_phase():
            app = client.next_app()
            reach_phase(app, len(client.apps))
            return app

        app = app_in_phase()
        self.assert_pauses(app)
        client.order("resume")
        client.wait_for_work(app, 0.1)
        self.assert_exits(app, "quit", client.quit)
        client.wait_until_gone()
        client.start()
        self.assert_exits(app_in_phase(), "a lost client", client.kill)
        client.wait_until_gone()
        client.start()
        self.assert_exits(app_in_phase(), "abort", lambda: client.order("abort"))
        self.assertEqual(client.wait_for_end()[0], ABORTED)
