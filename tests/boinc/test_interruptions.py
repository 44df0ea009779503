"""A bundle on the CPU, interrupted in each way, must give the rows of an unbroken run."""

import os
import re
import signal

from jobs import interruptible_bundle
from scenario import ABORTED, NEVER_SECONDS, Scenario

BUNDLE = interruptible_bundle()


class Interruptions(Scenario):
    def start_searching(self, **setup):
        client = self.start(BUNDLE, **setup)
        app = client.next_app()
        client.wait_for_fraction(0.01)
        return client, app

    def wait_for_known_checkpoint(self):
        def is_known():
            times = re.findall(r"<checkpoint_cpu_time>(.*?)<", self.client.log())
            return any(float(seconds) > 0 for seconds in times)

        self.client.wait_for("a checkpoint", is_known)

    def test_suspend_in_memory(self):
        client, app = self.start_searching(leaves_in_memory=True, checkpoint_seconds=NEVER_SECONDS)
        self.assertEqual(app.thread_count(), 3, "the search, the watcher and BOINC's timer")
        self.assert_pauses(app)
        self.assertLess(client.reported_fractions()[0][-1], 1, "it should have work left")
        self.wait_for_known_checkpoint()
        self.assertTrue((client.slot / "checkpoint").exists())
        client.order("resume")
        self.assert_succeeds(BUNDLE.expected_rows())
        self.assertEqual(len(client.reported_fractions()), 1, "it should have started only once")

    def test_suspend_out_of_memory(self):
        client, app = self.start_searching()
        self.wait_for_known_checkpoint()  # until then the client leaves a task in memory
        self.assert_exits(app, "suspend", lambda: client.order("suspend"))
        client.order("resume")
        self.assert_succeeds(BUNDLE.expected_rows())
        self.assert_lost_no_work()

    def test_client_quits(self):
        client, app = self.start_searching(checkpoint_seconds=NEVER_SECONDS)
        self.assert_exits(app, "quit", client.quit)
        client.wait_until_gone()
        client.start()
        self.assert_succeeds(BUNDLE.expected_rows())
        self.assert_saved_on_order()

    def test_client_killed(self):
        client, app = self.start_searching(checkpoint_seconds=NEVER_SECONDS)
        self.assert_exits(app, "a lost client", client.kill)
        client.wait_until_gone()
        client.start()
        self.assert_succeeds(BUNDLE.expected_rows())
        self.assert_saved_on_order()

    def test_app_killed_in_second_workunit(self):
        client, app = self.start_searching()
        client.wait_for_stderr("Finished workunit 1")
        client.wait_for_work(app, 0.3)  # past the checkpoint that ends a workunit
        checkpoint = client.slot / "checkpoint"
        old = checkpoint.read_bytes()
        client.wait_for("a timed checkpoint", lambda: checkpoint.read_bytes() != old)
        os.kill(app.pid, signal.SIGKILL)
        self.assert_succeeds(BUNDLE.expected_rows())
        self.assertRegex(client.stderr(), r"Resuming workunit 2 of 2 after [1-9]")
        self.assertEqual(client.stderr().count("Finished workunit 1"), 1)
        self.assertGreater(client.reported_fractions()[1][0], 0.5)

    def test_abort(self):
        client, app = self.start_searching()
        self.assert_exits(app, "abort", lambda: client.order("abort"))
        self.assertEqual(client.wait_for_end()[0], ABORTED)
        self.assertIn("the client aborted the task", client.stderr())
