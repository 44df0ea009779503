#!/usr/bin/env python3
"""Runs scenarios under a real BOINC client, in a network of their own where the system allows it.

Usage: run.py NAME...   such as test_gpu or test_tasks.Tasks.test_plain
       run.py prepare   makes the job that test_interruptions needs

ORBITCOMB_APP           orbitcomb, with orbitcomb-tool beside it (build/bin/orbitcomb)
ORBITCOMB_BOINC_CLIENT  boinc, with boinccmd beside it (from PATH)
ORBITCOMB_LIBRARY_PATH  folders with shared libraries for all four, as absolute paths
ORBITCOMB_TEST_FOLDER   for jobs, clients and caches (build/boinc-tests)
"""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
import unittest

import jobs

SKIPPED = 77
ISOLATED = "--in-own-network"


def restart_in_own_network():
    """Returns if it cannot."""
    for flags in ("-n", "-rn") if shutil.which("unshare") else ():
        command = ["unshare", flags, sys.executable, __file__, ISOLATED]
        if subprocess.run(command, capture_output=True, check=False).returncode == 0:
            os.execvp(command[0], command + sys.argv[1:])
    print("No network of its own: the client's settings alone keep it offline.", flush=True)


def raise_loopback():
    set_flags, is_up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", is_up))
        handle.bind(("127.0.0.1", 0))


def run_scenarios(names):
    suite = unittest.defaultTestLoader.loadTestsFromNames(names)
    result = unittest.TextTestRunner(sys.stdout, verbosity=2).run(suite)
    if not result.wasSuccessful():
        return 1
    return SKIPPED if result.skipped else 0


def main(arguments):
    if not arguments:
        return __doc__
    if arguments == ["prepare"]:
        return jobs.prepare()
    if arguments[0] != ISOLATED:
        restart_in_own_network()
        return run_scenarios(arguments)
    raise_loopback()
    return run_scenarios(arguments[1:])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
