"""The programs under test, as the environment names them; run.py lists the variables."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
APP = Path(os.environ.get("ORBITCOMB_APP", SOURCE / "build/bin/orbitcomb")).resolve()
TOOL = APP.with_name("orbitcomb-tool")
WORK = Path(os.environ.get("ORBITCOMB_TEST_FOLDER", APP.parents[1] / "boinc-tests")).resolve()


def client_program(name="boinc"):
    """The client, or the program of that name beside it."""
    client = shutil.which(os.environ.get("ORBITCOMB_BOINC_CLIENT", "boinc"))
    if not client:
        raise unittest.SkipTest("the BOINC client is not installed")
    return Path(client).resolve().with_name(name)


def environment(**changes):
    variables = {"POCL_CACHE_DIR": str(WORK / "pocl"), **os.environ}
    variables["XDG_CACHE_HOME"] = str(WORK)
    folders = [variables.get(name) for name in ("ORBITCOMB_LIBRARY_PATH", "LD_LIBRARY_PATH")]
    variables["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    return variables | changes


def run(*command, folder=None, **variables):
    """Runs a program that must succeed, and returns its standard output."""
    ended = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env=environment(**variables),
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    if ended.returncode != 0:
        raise AssertionError(f"{command} gave {ended.returncode}: {ended.stdout}{ended.stderr}")
    return ended.stdout


def devices(backend):
    """A back end's lines of --list-devices, each with whether it is a GPU."""
    lines = run(APP, "--list-devices").splitlines()
    usable = [line for line in lines if line.startswith(backend) and "unavailable" not in line]
    return [(line, line.endswith(" GB")) for line in usable]
