"""Drives a real BOINC client that has one task."""

import os
import re
import signal
import socket
import subprocess
import time
from contextlib import suppress

from data_folder import TASK, output_name, project_folder, write_data_folder
from jobs import rows_of
from process import Process, processes_with_variable
from programs import client_program, environment, run

PATIENCE_SECONDS = 120
# All that a client starts inherits this variable, and can be found by it after the client is gone.
FOLDER_VARIABLE = "ORBITCOMB_TEST_CLIENT_FOLDER"
ENDINGS = "Computation for task|postponed for|discarding|coproc missing|Missing coprocessor"
ROUTINE = r"^(<|$)|app_msg|Libraries:|Processor|Config:|usage|[Pp]references"


def text_of(path):
    try:
        return path.read_text(errors="replace")
    except FileNotFoundError:
        return ""


def wait_for(what, condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.02)
    return value


class Client:
    def __init__(self, folder, setup, job):
        # Every address that the client knows is this port, which is ours and never listens.
        self.dead_end = socket.socket()
        self.dead_end.bind(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.dead_end.getsockname()[1]}/"
        self.folder, self.setup, self.job = folder, setup, job
        self.project = project_folder(folder, self.url)
        self.slot = folder / "slots/0"
        self.process = None
        self.apps = []
        write_data_folder(folder, setup, job, self.url)

    def start(self):
        with open(self.folder / "client.log", "a") as log:
            self.process = subprocess.Popen(
                [client_program(), "--dir", self.folder, "--gui_rpc_unix_domain"],
                cwd=self.folder,
                env=environment(**self.setup.environment, **{FOLDER_VARIABLE: str(self.folder)}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def command(self, *words):
        run(client_program("boinccmd"), "--unix_domain", *words, folder=self.folder)

    def order(self, verb):
        self.command("--task", self.url, TASK, verb)

    def quit(self):
        self.command("--quit")

    def kill(self):
        self.process.kill()

    def wait_until_gone(self):
        self.process.wait(PATIENCE_SECONDS)

    def close(self):
        """Ends the client and all that it started, so that nothing writes to the folder later."""
        if self.process:
            self.process.kill()
            self.process.wait()
        while orphans := processes_with_variable(FOLDER_VARIABLE, self.folder):
            for orphan in orphans:
                with suppress(ProcessLookupError):
                    os.kill(orphan.pid, signal.SIGKILL)
            wait_for("the end of the apps", lambda: not any(map(Process.is_alive, orphans)))
        self.dead_end.close()

    def log(self):
        return text_of(self.folder / "client.log")

    def evidence(self):
        """The log and the app's standard error, short enough to read after a failure."""
        lines = self.log().replace(f"[{self.url}] ", "").splitlines()
        lines = [line[:160] for line in lines if not re.search(ROUTINE, line)]
        shown = lines if len(lines) < 50 else [*lines[:30], "...", *lines[-20:]]
        return "\n".join(["client:", *shown, "app:", self.stderr()[-1500:]])

    def wait_for(self, what, condition):
        """Gives up at once if the task or the client has ended, or the task is put off."""

        def checked():
            ending = re.search(ENDINGS, self.log())
            value = condition()
            if not value and (ending or self.process.poll() is not None):
                raise AssertionError(f"the run ended before {what}")
            return value

        return wait_for(what, checked)

    def next_app(self):
        """Waits for the client to start the app once more."""
        pattern = r"ACTIVE_TASK::start\(\): forked process: pid (\d+)"
        new = self.wait_for("a start", lambda: re.findall(pattern, self.log())[len(self.apps) :])
        self.apps.append(Process(int(new[0])))
        return self.apps[-1]

    def wait_for_work(self, app, cpu_seconds):
        goal_seconds = app.cpu_seconds() + cpu_seconds
        self.wait_for("more work", lambda: app.cpu_seconds() > goal_seconds)

    def reported_fractions(self):
        """What the app has told the client, in one list for each start."""
        starts = self.log().split("forked process")[1:]
        return [list(map(float, re.findall(r"<fraction_done>(.*?)<", text))) for text in starts]

    def wait_for_fraction(self, least):
        def reached():
            return max(self.reported_fractions()[-1], default=0) >= least

        self.wait_for(f"a fraction of {least}", reached)

    def result_field(self, name):
        result = text_of(self.folder / "client_state.xml").partition("<result>")[2]
        found = re.search(f"<{name}>(.*?)</{name}>", result, re.DOTALL)
        return found[1] if found else ""

    def stderr(self):
        return self.result_field("stderr_out") or text_of(self.slot / "stderr.txt")

    def wait_for_stderr(self, text, count=1):
        self.wait_for(f'"{text}"', lambda: self.stderr().count(text) >= count)

    def wait_for_end(self):
        """Returns the task's state and exit status, as the client would report them."""
        self.wait_for("the end", lambda: "Computation for task" in self.log())
        self.quit()
        self.wait_until_gone()
        return int(self.result_field("state")), int(self.result_field("exit_status"))

    def output(self, member):
        return self.project / output_name(member)

    def rows(self):
        return [rows_of(self.output(member)) for member in range(len(self.job.workunits))]
