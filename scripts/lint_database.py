"""Writes the compilation database for clang-tidy, and lists its files.

Usage: lint_database.py BUILD_FOLDER OUTPUT_FOLDER

It leaves out generated files, and has each other file once: the vector kernels are compiled for
several instruction sets, and the last, which is the widest, serves for all.
"""

import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATABASE = "compile_commands.json"


def main(build_folder: Path, output_folder: Path) -> None:
    entries = json.loads((build_folder / DATABASE).read_text())
    by_file = {Path(entry["file"]).resolve(): entry for entry in entries}
    kept = {path: entry for path, entry in by_file.items() if build_folder not in path.parents}
    output_folder.mkdir(exist_ok=True)
    (output_folder / DATABASE).write_text(json.dumps(list(kept.values())))
    for path in kept:
        print(path.relative_to(ROOT))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
