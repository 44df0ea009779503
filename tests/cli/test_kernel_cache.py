"""Compiled OpenCL kernels are cached, and a bad cache costs only time."""

from pathlib import Path

from harness import Case, case_arguments, main

COMPILING = "Compiling the kernels"


class KernelCache(Case):
    def messages(self):
        environment = {"XDG_CACHE_HOME": str(Path("cache").resolve())}
        return self.search(*case_arguments("binary"), "-z", environment=environment).stderr

    def test_it_is_used_and_repaired(self):
        self.assertIn(COMPILING, self.messages())
        expected = self.rows()
        # A GPU has a second program, for the screen in 16 bits.
        entry, *others = Path("cache/orbitcomb").iterdir()
        self.assertLessEqual(len(others), 1)
        self.assertNotIn(COMPILING, self.messages())
        self.assertEqual(self.rows(), expected)

        good = entry.read_bytes()
        for damaged in (b"", good[:-100], good[:200] + bytes([good[200] ^ 1]) + good[201:]):
            entry.write_bytes(damaged)
            self.assertIn(COMPILING, self.messages())
            self.assertEqual(self.rows(), expected)
        self.assertNotIn(COMPILING, self.messages())

    def test_a_cache_that_cannot_be_written_is_no_failure(self):
        Path("cache").touch()
        self.assertIn(COMPILING, self.messages())
        self.assertEqual(len(self.rows()), 100)


if __name__ == "__main__":
    main()
