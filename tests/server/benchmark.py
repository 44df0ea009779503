"""Measures the CPU time that a BOINC server spends on results and on its lists."""

import argparse
import contextlib
import resource
import shutil
import sqlite3
import statistics
import tempfile
from pathlib import Path

from harness import BIN, TESTDATA
from project import Project, must

RESULTS_PER_S, REFERENCE_SHARE, ROUNDS = 10, 0.01, 3


def cpu_s(action):
    """Of the programs that the action runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    action()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def hook_s(hook, rounds=ROUNDS):
    """The median passes over a round in which chance chose the reference back end."""

    def succeed():
        done = hook()
        assert done.returncode == 0, done.stderr

    return statistics.median(cpu_s(succeed) for _ in range(rounds))


def measure_hooks(asked, scratch):
    project = Project(scratch / "p").install()
    (scratch / "beams").mkdir()
    shutil.copy(asked.workunit, scratch / "beams")
    order = ["make-work", "--project", project.root, scratch / "beams", "--audit", *asked.options]
    must(BIN / "orbitcomb-tool", *order)
    (job,), uploads = project.jobs(), []
    task = cpu_s(lambda: uploads.extend(project.compute(job)))
    tuned = hook_s(lambda: project.init(uploads))
    project.query("UPDATE jobs SET audit_share = 0")
    check = hook_s(lambda: project.init(uploads))
    compare = hook_s(lambda: project.compare(uploads, uploads))
    store = hook_s(lambda: project.assimilate(job, uploads), rounds=1)
    project.query("UPDATE jobs SET audit_share = 1")
    validator = BIN / "orbitcomb-validator"
    project.set_program("orbitcomb-validator", f'exec "{validator}" "$@" --reference-share 1')
    reference = hook_s(lambda: project.init(uploads), rounds=1)
    audit = (1 - REFERENCE_SHARE) * tuned + REFERENCE_SHARE * reference

    for name, seconds in {
        "the volunteer's task": task,
        "audit on cpu": tuned,
        "audit on reference": reference,
        "audit, on average": audit,
        "check": check,
        "compare": compare,
        "store": store,
    }.items():
        print(f"{name:22}{seconds:9.3f} s{100 * seconds / task:8.2f}% of the task")
    print(f"\nCores for {RESULTS_PER_S} results a second:\naudit share  quorum 1  quorum 2")
    for share in (0, 0.1, 0.25, 0.5, 1):
        first = share * audit + (1 - share) * check
        cores = [RESULTS_PER_S * (first + rest) for rest in (store, (compare + store) / 2)]
        print(f"{share:11}{cores[0]:10.1f}{cores[1]:10.1f}")


def make_survey(path, beams, dms, row_count):
    shutil.copyfile(TESTDATA / "database-2/candidates.db", path)
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000")
        for (table,) in database.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table'"
        ).fetchall():
            database.execute(f"DELETE FROM {table}")
        size = "CREATE TEMP TABLE size AS SELECT ? AS beams, ? AS dms, ? AS row_count"
        database.execute(size, (beams, dms, row_count))
        database.executescript(Path(__file__).with_name("survey.sql").read_text())
    size_mb = path.stat().st_size / 1e6
    print(f"{beams} beams of {dms} DM trials, with {row_count} rows each, in {size_mb:.0f} MB:")


def measure_lists(asked, scratch):
    path = scratch / "candidates.db"

    def show(*words):
        seconds = cpu_s(lambda: must(BIN / "orbitcomb-tool", *words, "-d", path, folder=scratch))
        print(f"{seconds:9.2f} s  {' '.join(words)}")

    for dms in (1200, 4800):
        make_survey(path, 1, dms, 100)
        show("candidates", "--limit", "100000")
        show("candidates", "--limit", "100000", "--sift")
    make_survey(path, asked.searches // 1000, 1000, asked.rows)
    show("candidates")
    show("candidates", "--sift")
    show("jobs", "--totals")
    show("jobs")
    show("progress", "-o", "page.html", "--candidates", "20")


def main():
    parser = argparse.ArgumentParser("scripts/server-benchmark", description=__doc__)
    commands = parser.add_subparsers(required=True)
    hooks = commands.add_parser(
        "hooks", help="search one workunit, and pass its result through the hooks"
    )
    hooks.add_argument("workunit", type=Path)
    hooks.add_argument("options", nargs=argparse.REMAINDER, help="for make-work, with -t BANK")
    hooks.set_defaults(measure=measure_hooks)
    lists = commands.add_parser("lists", help="list generated surveys")
    lists.add_argument("--searches", type=int, default=1000000)
    lists.add_argument("--rows", type=int, default=3, help="of each search in the large survey")
    lists.set_defaults(measure=measure_lists)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asked.measure(asked, Path(scratch))


if __name__ == "__main__":
    main()
