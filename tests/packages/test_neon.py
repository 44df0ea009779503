"""An ARM build gives the rows of testdata/ with NEON. scripts/cross-arm64 runs this under qemu."""

from harness import TESTDATA, Case, case_arguments, main, read_cases


class Neon(Case):
    def test_each_case(self):
        for name in read_cases(TESTDATA / "cases.tsv"):
            with self.subTest(name):
                known = TESTDATA / f"{name}.cand"
                self.search(*case_arguments(name), "--simd", "neon", output=name)
                self.assert_same_candidates(self.rows(name), self.rows(known))
                self.succeed("orbitcomb-validator", "compare", name, known)


if __name__ == "__main__":
    main()
