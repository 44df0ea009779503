#!/usr/bin/env python3
"""Measures the validator: honest pairs, tampered results and cheating hosts.

Exits with 1 if a target is missed. Needs orbitcomb, orbitcomb-tool and orbitcomb-validator.
"""

import argparse
import itertools
import math
import os
import random
import shlex
import sys
import tempfile
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from validation import cheating, pairs, workunits
from validation.results import Row
from validation.workspace import Workspace

PRODUCTION_TEMPLATES, PRODUCTION_OPTIONS = 6662, "-A 0.08 -P 3 -f 400 -W"


def whole_path(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} is missing")
    return Path(text).absolute()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    programs = os.environ.get("ORBITCOMB_BIN", str(Path(__file__).parents[1] / "build/bin"))
    add = parser.add_argument
    add("--bin", type=whole_path, default=programs, help="programs (ORBITCOMB_BIN or build/bin)")
    add("--jobs", type=int, default=os.cpu_count(), help="programs at a time (one for each core)")
    add("--method", choices=("brp4", "precise"), default="brp4", help="of every search (brp4)")
    add("--seed", type=int, default=1, help="for all but the audits' samples (1)")

    add = parser.add_argument_group("honest pairs and tampered results").add_argument
    add("--workunits", type=int, default=300, help="generated ones, rounded up to fives (300)")
    add("--gpu", choices=("opencl", "cuda"), action="append", default=[], help="also; may repeat")
    add("--scale", type=int, default=1, help="multiplies the workunits' length (1)")

    add = parser.add_argument_group("cheating hosts").add_argument
    add("--trials", type=int, default=300, help="audits of each host (300)")
    add("--backend", default="cpu", help="the hosts' back end (cpu)")
    add(
        "--audit-backend",
        choices=("reference", "cpu"),
        default="reference",
        help="for all audits but the honest host's first, one thread each (reference)",
    )
    add("--input", type=whole_path, help="their workunit (a short generated one)")
    add("--bank", type=whole_path, help=f"as plain text ({PRODUCTION_TEMPLATES} generated orbits)")
    add("--zaplist", type=whole_path, help="(none)")
    add(
        "--options",
        type=shlex.split,
        default=PRODUCTION_OPTIONS,
        help="of the search (%(default)s)",
    )
    arguments = parser.parse_args()
    if bool(arguments.input) != bool(arguments.bank):
        parser.error("--input and --bank go together")
    if min(arguments.jobs, arguments.scale, max(arguments.workunits, arguments.trials)) < 1:
        parser.error("--jobs, --scale, and either --workunits or --trials must be positive")
    return arguments


def present_backends(space: Workspace, gpus: list[str]) -> list[str]:
    devices = space.run("orbitcomb", "--list-devices").splitlines() if gpus else []
    backends = ["reference", "cpu"]
    for gpu in dict.fromkeys(gpus):
        if any(line.startswith(gpu) and "unavailable:" not in line for line in devices):
            backends.append(gpu)
        else:
            print(f"Skipped: the {gpu} back end has no device", flush=True)
    return backends


def judge_workunits(space: Workspace, pool: Executor, arguments: argparse.Namespace) -> bool:
    backends, seed = present_backends(space, arguments.gpu), arguments.seed
    numbers = range(math.ceil(arguments.workunits / workunits.BUNDLE_LENGTH))
    bundles = list(
        pool.map(
            lambda number: workunits.make_bundle(
                space, number, arguments.scale, seed, arguments.method
            ),
            numbers,
        )
    )
    list(pool.map(lambda job: workunits.search_bundle(*job), itertools.product(bundles, backends)))
    trials = []
    foreign_rows: list[Row] = []
    for unit in itertools.chain(*bundles):
        trials.append(pool.submit(pairs.judge, unit, foreign_rows, backends, seed))
        foreign_rows = unit.result("cpu").rows or foreign_rows
    return pairs.report([outcome for trial in trials for outcome in trial.result()])


def judge_hosts(space: Workspace, pool: Executor, arguments: argparse.Namespace) -> bool:
    options = [*arguments.options, "--backend", arguments.backend, "--nthreads", arguments.jobs]
    options += ["--method", arguments.method]
    if arguments.zaplist:
        options += ["-l", arguments.zaplist]
    workunit, bank = arguments.input, arguments.bank
    if not workunit:
        workunit, bank, options = "short.bin4", Path("bank"), ["-B", 100, *options]
        recipe = "--bank", bank, "--templates", PRODUCTION_TEMPLATES
        space.synthesise(workunit, 16384, arguments.seed, *recipe)
    search = cheating.Search(space, bank, ["-i", workunit, *options], arguments.audit_backend)
    return cheating.judge(search, arguments.trials, pool, random.Random(arguments.seed))


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="orbitcomb-campaign-") as folder:
        space, pool = Workspace(arguments.bin, Path(folder)), ThreadPoolExecutor(arguments.jobs)
        try:
            met = arguments.workunits < 1 or judge_workunits(space, pool, arguments)
            met &= arguments.trials < 1 or judge_hosts(space, pool, arguments)
        finally:
            pool.shutdown(cancel_futures=True)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
