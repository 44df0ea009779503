"""An ARM build gives the rows of testdata/ with NEON. scripts/cross-arm64 runs this under qemu."""

import random
import struct
from pathlib import Path

from harness import TESTDATA, Case, case_arguments, main, read_cases


class Neon(Case):
    def search_case(self, name, *options):
        known = TESTDATA / f"{name}.cand"
        said = self.search(*case_arguments(name), "--simd", "neon", *options, output=name).stderr
        self.assert_same_candidates(self.rows(name), self.rows(known))
        return said

    def test_each_case(self):
        for name in read_cases(TESTDATA / "cases.tsv"):
            with self.subTest(name):
                self.search_case(name)
                self.succeed("orbitcomb-validator", "compare", name, TESTDATA / f"{name}.cand")

    def test_the_screen_in_16_bits_runs_and_changes_no_row(self):
        # The screen starts at 32 templates for a thread, and a repeated template adds no row.
        templates = (TESTDATA / "binary.bank").read_text().splitlines()
        Path("bank").write_text("\n".join((2 * templates)[:32]))
        said = self.search_case("binary", "-t", "bank", "--nthreads", 1, "-z")
        self.assertRegex(said, r"[1-9]\d* templates were screened in 16 bits")

    def test_dedispersion_gives_the_bits_of_the_plain_version(self):
        def word(text):
            return struct.pack("<i", len(text)) + text.encode()

        header = word("HEADER_START")
        for key, count in (("nchans", 301), ("nbits", 8), ("nifs", 1)):
            header += word(key) + struct.pack("<i", count)
        for key, value in (("tsamp", 1e-3), ("fch1", 800), ("foff", -0.5), ("tstart", 60000)):
            header += word(key) + struct.pack("<d", value)
        codes = bytes(code // 2 for code in random.Random(1).randbytes(301 * 2001))
        Path("beam.fil").write_bytes(header + word("HEADER_END") + codes)

        def trials(backend):
            words = ["--dm-step", 1, "--dm-max", 9, "--write-trials", "dat", "--backend", backend]
            self.succeed("orbitcomb-beam", "beam.fil", *words, "-o", backend)
            return [path.read_bytes() for path in sorted(Path(backend, "trials").glob("*.dat"))]

        expected = trials("reference")
        self.assertEqual(len(set(expected)), 10)
        self.assertEqual(trials("cpu"), expected)


if __name__ == "__main__":
    main()
