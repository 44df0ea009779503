"""The back end gives the expected rows of testdata/, alone, in a bundle and beside other runs."""

from concurrent.futures import ThreadPoolExecutor

from harness import TESTDATA, Case, case_arguments, case_options, main, read_cases


class Testdata(Case):
    def test_each_case(self):
        for name in read_cases(TESTDATA / "cases.tsv"):
            with self.subTest(name):
                expected = self.rows(TESTDATA / f"{name}.cand")
                self.assert_same_candidates(self.rows_of(*case_arguments(name)), expected)

    def test_a_bundle_of_different_lengths(self):
        self.succeed("orbitcomb-tool", "synth", "-o", "longer.bin4", "--pulsar", "99,1")
        workunits = [TESTDATA / "binary.bin4", "longer.bin4", TESTDATA / "binary.bin4"]
        options = case_options("binary")
        inputs = [word for workunit in workunits for word in ("-i", workunit)]
        self.search(*inputs, *options, "-o", "0", "-o", "1", output="2")
        for member, workunit in enumerate(workunits):
            self.assertEqual(self.rows(str(member)), self.rows_of("-i", workunit, *options))

    def test_three_processes_at_once(self):
        expected = self.rows_of(*case_arguments("binary"))
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda name: self.search(*case_arguments("binary"), output=name), "abc"))
        for name in "abc":
            self.assertEqual(self.rows(name), expected)

    def test_every_witness_is_right(self):
        # Batches of one give a GPU witnesses that are below all earlier ones.
        search = [*case_arguments("binary"), "--witness-file", "witness"]
        self.search(*search, "--batch-size", 1)
        self.succeed("orbitcomb-validator", "audit", "--full", "result.cand", *search)


if __name__ == "__main__":
    main()
