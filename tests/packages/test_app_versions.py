"""The folders that make-app-versions writes, and its refusals. tests/boinc/ runs one of them."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

from harness import BIN, Case, case_arguments, main, run

SCRIPT = "orbitcomb-make-app-versions"
APP_FILES = "lib/orbitcomb/app-files"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def main_program(folder):
    (name,) = ElementTree.parse(folder / "version.xml").findall("file[main_program]/physical_name")
    return folder / name.text


class AppVersions(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(BIN.parent / APP_FILES, f"tree/{APP_FILES}")
        Path("tree/bin").mkdir()
        shutil.copy(BIN / "orbitcomb", "tree/bin")
        self.pretend(version="1.2.3", platform="some-platform", has_cuda=True)

    def pretend(self, **facts):
        path = Path("tree", APP_FILES, "build.json")
        path.write_text(json.dumps(json.loads(path.read_text()) | facts))

    def rebuild(self):
        for name in ("bin/orbitcomb", f"{APP_FILES}/libz.so.1"):
            with Path("tree", name).open("ab") as file:
                file.write(b"changed")

    def make(self, *options):
        """Returns each plan class's folder."""
        lines = self.succeed(SCRIPT, "apps", "--from", "tree", *options).stdout.splitlines()
        return {line.partition("__")[2]: Path(line) for line in lines}

    def assert_refused_with(self, words, *options):
        before = contents("apps")
        done = run(SCRIPT, "apps", "--from", "tree", *options)
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stderr, f"error: .*{words}")
        self.assertTrue(contents("apps") == before)

    def test_each_plan_class_has_a_complete_folder(self):
        folders = self.make()
        gpus = {"cuda", "opencl_nvidia", "opencl_ati", "opencl_intel_gpu"}
        self.assertEqual(set(folders), {"", "mt", *gpus})
        self.assertEqual(folders["mt"], Path("apps/orbitcomb/102.03/some-platform__mt"))
        for plan_class, folder in folders.items():
            version = ElementTree.parse(folder / "version.xml")
            listed = {name.text for name in version.findall("file/physical_name")}
            self.assertEqual({path.name for path in folder.iterdir()}, {"version.xml", *listed})
            self.assertRegex(version.findtext("api_version"), r"^\d+\.\d+\.\d+$")
            self.assertEqual("opencl" in main_program(folder).name, "opencl" in plan_class)

    def test_a_build_without_cuda_gets_no_cuda_version(self):
        self.pretend(has_cuda=False)
        self.assertNotIn("cuda", self.make())

    def test_a_name_never_gets_other_content(self):
        first = contents(self.make()[""])
        self.rebuild()
        second = contents(self.make("--number", "102.04")[""])
        by_name = {path.name: content for path, content in first.items()}
        kept = [path for path in second if path.name in by_name and path.name != "version.xml"]
        self.assertEqual(len(kept), len(second) - 3)
        self.assertTrue(all(by_name[path.name] == second[path] for path in kept))

    def test_a_second_run_keeps_signatures_and_refuses_another_build(self):
        signature = Path(f"{main_program(self.make()[''])}.sig")
        signature.write_text("signed")
        self.make()
        self.assertEqual(signature.read_text(), "signed")
        self.rebuild()
        self.assert_refused_with("holds another build")

    def test_what_cannot_work_is_refused(self):
        self.assert_refused_with("such as 1.05", "--number", "1.5")
        Path("tree", APP_FILES, "libfftw3f.so.3").unlink()
        self.assert_refused_with("needs libfftw3f.so.3")
        shutil.rmtree("tree/lib")
        self.assert_refused_with("without BOINC")
        shutil.rmtree("tree")
        self.assert_refused_with("there is no tree/bin/orbitcomb")

    def test_the_app_refuses_another_release_of_boincs_library(self):
        library = Path("tree", APP_FILES, "libboinc_api.so.7")
        library.write_bytes(library.read_bytes().replace(b"API_VERSION_7", b"API_VERSION_0"))
        Path("init_data.xml").write_text("<app_init_data>\n</app_init_data>\n")
        environment = {"LD_LIBRARY_PATH": str(library.parent)}
        done = run("orbitcomb", *case_arguments("binary"), "-o", "out", environment=environment)
        self.assertEqual(done.returncode, 5)
        self.assertRegex(done.stderr, r"needs BOINC's libraries of release 7.* is API_VERSION_0")


if __name__ == "__main__":
    main()
