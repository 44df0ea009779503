"""Small runs that between them reach each reader, writer and method. Each starts in a folder that
has earlier files under its outputs' names, and finds its inputs in the folder above."""

import gzip
import shutil
import signal
from dataclasses import dataclass

from folders import BIN, TESTDATA, progress_in, require, run, succeed

LIBRARY = BIN.parent / "tests/faults/libfailing_calls.so"
CHECKPOINT = "checkpoint"
SETTINGS = "-t ../bank.gz -l ../zap -A 1 -f 900 -W -B 100"
SEARCH = f"orbitcomb {SETTINGS} --backend cpu --nthreads 2"
OWN_BANK = "orbitcomb --backend cpu --nthreads 2 --pb-min 600 -f 100 -A 1"
SAVING = f"-c {CHECKPOINT} --checkpoint-interval 0 --batch-size 2"
WORKUNIT, SERIES = "-i ../a.bin4 -P 2", "-i ../a.dat"
BUNDLE = "-i ../a.bin4 -o a.cand --witness-file a.wit -i ../b.binary -o b.cand --witness-file b.wit"


def striking(calls, number=0, action="once"):
    """The environment for a run with a fault."""
    require(LIBRARY.exists(), f"{LIBRARY} is not built")
    faults = {"FAULT_CALLS": f" {calls} ", "FAULT_AT": number, "FAULT_ACTION": action}
    return {name: str(value) for name, value in (faults | {"LD_PRELOAD": LIBRARY}).items()}


def make_inputs(root):
    synth = "orbitcomb-tool synth --sample-us 256 --pulsar 240.3,0.8,9,0.002,1 --tone 60,0.3"
    folder = root / "making"
    folder.mkdir()
    succeed(root, f"{synth} --samples 4096 -o a.bin4 --bank bank --templates 6 --zaplist zap")
    succeed(root, f"{synth} --samples 4096 -o a.dat")
    succeed(root, f"{synth} --samples 4036 -o b.binary")  # 4 x 1009: FFTW allocates as it runs
    (root / "bank.gz").write_bytes(gzip.compress((root / "bank").read_bytes()))
    shutil.copy(TESTDATA / "format-1/candidates.db", root)
    for name, series in (("brp4", WORKUNIT), ("precise", SERIES)):
        succeed(folder, f"{SEARCH} {series} -o ../{name}.cand --witness-file ../{name}.wit")
    (root / "brp4.gz").write_bytes(gzip.compress((root / "brp4.cand").read_bytes()))
    for first in (0, 3):
        part = f"--start-template-id {first} --no-of-templates 3"
        succeed(folder, f"{SEARCH} {WORKUNIT} {part} -o ../part{first}")


@dataclass
class Scenario:
    name: str
    line: str
    outputs: str = ""
    kinds: str = "memory files"

    def prepare(self, folder):
        for name in self.outputs.split():
            (folder / name).write_text(f"an earlier {name}\n")
        if SAVING in self.line:
            part_way = striking("rename", 8, signal.SIGKILL.value)
            run(*self.line.split(), cwd=folder, environment=part_way)
            require(progress_in(folder / CHECKPOINT) is not None, "no checkpoint to start from")
            for litter in folder.glob("*.tmp"):
                litter.unlink()
        return self.line


def search(name, options, outputs):
    kinds = "memory files" + " kill" * (SAVING in options)
    return Scenario(f"search {name}", f"{SEARCH} {options}", outputs, kinds)


def tool(line, outputs=""):
    return Scenario(line.split()[0], f"orbitcomb-tool {line}", outputs)


def listing(line):
    """SQLite's own calls on files are out of the preloaded library's reach."""
    return Scenario(line.split()[0], f"orbitcomb-tool {line} -d ../candidates.db", kinds="memory")


def validator(line):
    return Scenario(line.split()[0], f"orbitcomb-validator {line}")


SCENARIOS = [
    search("brp4", f"{SAVING} {BUNDLE} -P 2", "a.cand a.wit b.cand b.wit"),
    search("precise", f"{SAVING} {SERIES} -o a.cand", "a.cand"),
    search(
        "reference",
        f"{SAVING} -i ../b.binary -o b.cand --method precise --backend reference",
        "b.cand",
    ),
    search("part", f"{WORKUNIT} -o a.cand --no-of-templates 3", "a.cand"),
    Scenario("search own bank", f"{OWN_BANK} {SERIES} -o a.cand", "a.cand"),
    validator("check ../brp4.gz"),
    validator(f"compare ../brp4.cand ../brp4.gz {SETTINGS} {WORKUNIT}"),
    Scenario(
        "audit precise",
        f"orbitcomb-validator audit --full ../precise.cand {SETTINGS} {SERIES}",
    ),
    # Chance would choose the reference now and then, and the verdict would say so.
    validator(
        f"audit ../brp4.gz --recompute-on cpu --witness-file ../brp4.wit {SETTINGS} {WORKUNIT}"
    ),
    tool("synth --samples 4096 -o a.bin4 --tone 60,1 --bank bank --zaplist zap", "a.bin4 bank zap"),
    Scenario("synth .dat", "orbitcomb-tool synth --samples 4096 -o a.dat", "a.dat a.inf"),
    tool("info ../a.bin4 ../a.dat"),
    tool("convert -i ../a.dat -o a.binary", "a.binary"),
    tool("merge -o whole ../part0 ../part3", "whole"),
    tool("bank --tobs 10 --pb-min 600 -f 100 --nthreads 2 -o bank", "bank"),
    listing("candidates"),
    listing("jobs --all"),
    tool("export ../precise.cand -o a", "a.csv a.candfile a_1.par a_1.dat a_1.inf"),
    tool("report ../brp4.cand -r 1 -o a.html", "a.html"),
]
