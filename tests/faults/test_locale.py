"""A decimal comma changes nothing, even where a library has made the program adopt the locale."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from folders import contents, succeed
from harness import BACKEND, Case, case_arguments, has_gpu, main, skip_all
from scenarios import SCENARIOS, make_inputs, striking


class Locale(Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, folder)
        subprocess.run(
            ["localedef", "-i", "de_DE", "-f", "UTF-8", f"{folder}/de_DE.UTF-8"], check=True
        )
        cls.german = {"LOCPATH": folder, "LC_ALL": "de_DE.UTF-8", "FAULT_LOCALE": "1"} | striking(
            ""
        )

    def test_a_search_standalone_and_in_a_slot(self):
        search = [*case_arguments("binary"), "--witness-file", "witness"]
        expected = self.rows_of(*search), Path("witness").read_text()
        # This slot assigns no GPU, so a search on one would rightly be refused there.
        fits_slot = os.environ.get("ORBITCOMB_WITH_BOINC") and not has_gpu(BACKEND)
        for in_slot in (False, True) if fits_slot else (False,):
            if in_slot:
                Path("init_data.xml").write_text("<app_init_data>\n</app_init_data>\n")
            found = self.rows_of(*search, environment=self.german), Path("witness").read_text()
            self.assertEqual(found, expected)
            self.assertEqual(Path("boinc_finish_called").exists(), in_slot)

    def test_every_command(self):
        if BACKEND != "cpu":
            self.skipTest("these use no other back end")
        make_inputs(Path.cwd())
        for scenario in SCENARIOS:
            outcomes = []
            for environment in ({"LC_ALL": "C"}, self.german):
                folder = tempfile.mkdtemp(dir=".")
                printed = succeed(folder, scenario.line, environment=environment).stdout
                outcomes.append((printed, contents(folder)))
            self.assertTrue(any(outcomes[0]), scenario.name)
            self.assertEqual(*outcomes, scenario.name)


if __name__ == "__main__":
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        skip_all("the package locales is not installed")
    main()
