"""Bad input gets one line that names the file and line, stock's exit code, and no result."""

import math
from pathlib import Path

from harness import (
    EXIT_FILE_KIND,
    EXIT_IO,
    EXIT_NO_DEVICE,
    EXIT_VALUE,
    TESTDATA,
    Case,
    case_arguments,
    case_options,
    devices_of,
    main,
    run,
)
from workunits import HEADER, unpacked, with_header

WORKUNIT = unpacked("binary.bin4")
GOOD = ["--backend", "cpu", *case_arguments("binary"), "-o", "result.cand"]


class BadWorkunits(Case):
    def refuse(self, content, exit_code, *words, name="bad.bin4"):
        Path(name).write_bytes(content)
        arguments = ["-i", name, "-o", "result.cand", *case_options("binary")]
        self.assert_refused("orbitcomb", arguments, exit_code, name, *words)
        self.assert_refused("orbitcomb-tool", ["info", name], exit_code, name, *words)

    def test_truncated(self):
        for size in (0, 1, HEADER.size - 1, HEADER.size, len(WORKUNIT) - 1):
            with self.subTest(size):
                self.refuse(WORKUNIT[:size], EXIT_IO, "truncated")

    def test_truncated_or_damaged_gzip(self):
        packed = (TESTDATA / "binary.bin4").read_bytes()
        self.refuse(packed[:20000], EXIT_IO, "truncated")
        self.refuse(packed[:-1], EXIT_IO, "truncated")
        self.refuse(packed[:-8] + bytes(4) + packed[-4:], EXIT_IO, "damaged")

    def test_impossible_headers(self):
        for field, values, word in (
            ("scale", (0, math.nan, math.inf, 1e-300), "scale"),
            ("sample_us", (0, -64, math.nan, math.inf), "sample time"),
            ("sample_count", (0, 2**24 + 1, 2**32 - 1), "sample count"),
            ("observation_s", (math.nan,), "finite"),
            ("dm", (math.inf,), "finite"),
        ):
            for value in values:
                with self.subTest(field=field, value=value):
                    self.refuse(with_header(WORKUNIT, **{field: value}), EXIT_VALUE, word)

    def test_more_samples_than_the_file_holds(self):
        self.refuse(with_header(WORKUNIT, sample_count=131073), EXIT_IO, "131073 samples")

    def test_the_suffix_decides_the_kind(self):
        self.refuse(WORKUNIT, EXIT_IO, "truncated", name="narrow.binary")

    def test_a_length_of_neither_kind(self):
        self.refuse(WORKUNIT + b"extra", EXIT_FILE_KIND, ".bin4 or .binary", name="unknown")

    def test_a_missing_later_member_fails_before_any_work(self):
        arguments = [*GOOD, "-i", "absent.bin4", "-o", "second.cand"]
        self.assert_refused("orbitcomb", arguments, EXIT_IO, "absent.bin4")

    def test_a_folder(self):
        Path("folder").mkdir()
        self.assert_refused("orbitcomb-tool", ["info", "folder"], EXIT_IO, "folder")


class BadTables(Case):
    def refuse(self, option, text, *words):
        Path("table").write_text(text)
        self.assert_refused("orbitcomb", [*GOOD, option, "table"], EXIT_VALUE, *words)

    def test_an_empty_bank(self):
        for text in ("", "\n\n", "# nothing\n", "period radius phase\n"):
            with self.subTest(text):
                self.refuse("-t", text, "table: the bank is empty")

    def test_bad_orbits(self):
        for line, word in (
            ("nan 0.1 1", "not finite"),
            ("1000 inf 1", "not finite"),
            ("1000 0.1 1e999", "not finite"),
            ("1e39 0.1 1", "period"),
            ("1000 0.1 1e39", "phase"),
            ("0 0 0", "period"),
            ("-1000 0.1 1", "period"),
            ("1000 160 1", "faster than light"),
            ("1000 -160 1", "faster than light"),
            ("1000 0.1", "found 2"),
            ("1000 0.1 1 2", "found 4"),
            ("1000 0.1x 1", '"0.1x"'),
            ("1O00 0.1 1", '"1O00"'),
            ("l000 0.1 1", '"l000"'),
            ("#N/A,0.1,1", '"#N/A"'),
            ("#DIV/0!,#DIV/0!,#DIV/0!", '"#DIV/0!"'),
            ("1000,5 0,1 1,2", "with a point"),
            ("1000 0.1 1" + " " * 5000, "limit"),
        ):
            with self.subTest(line[:20]):
                self.refuse("-t", f"{line}\n1000 0 0\n", "table, line 1:", word)
                self.refuse("-t", f"# orbits\r\n1000 0 0\r\n\r\n{line}", "table, line 4:", word)

    def test_words_after_the_first_row_are_no_title(self):
        self.refuse("-t", "1000 0 0\nperiod radius phase\n", "table, line 2:")

    def test_bad_zap_bands(self):
        for line in ("60", "60 0.5", "nan 61", "59 61 2", "59 high", "-3 -2"):
            with self.subTest(line):
                self.refuse("-l", f"49 51\n{line}\n", "table, line 2:")

    def test_missing_and_binary_files(self):
        for option in ("-t", "-l"):
            self.assert_refused("orbitcomb", [*GOOD, option, "absent"], EXIT_IO, "absent")
            arguments = [*GOOD, option, TESTDATA / "binary.bin4"]
            self.assert_refused("orbitcomb", arguments, EXIT_FILE_KIND, "binary.bin4")


class BadOptions(Case):
    def test_missing_values(self):
        for option in ("-i", "-o", "-t", "-l", "-c", "-f", "-A", "-P", "-B", "-D", "--backend"):
            for rest in ([], ["-W"], [""]):
                with self.subTest(option=option, rest=rest):
                    arguments = [*GOOD, option, *rest]
                    self.assert_refused("orbitcomb", arguments, EXIT_VALUE, option, "needs a value")

    def test_bad_values(self):
        for option, values in {
            "--f0": ("-1", "16001", "nan", "400Hz"),
            "--false-alarm": ("-0.1", "1.1"),
            "--padding": ("0.9", "11", "1,5"),
            "--box": ("1", "250001", "2.5", "200000"),
            "--nthreads": ("0",),
            "--checkpoint-interval": ("-1",),
            "--backend": ("fpga",),
            "--simd": ("mmx",),
        }.items():
            for value in values:
                with self.subTest(option=option, value=value):
                    self.assert_refused("orbitcomb", [*GOOD, option, value], EXIT_VALUE, option)

    def test_unknown_words(self):
        for word in ("--colour", "-y", "stray"):
            self.assert_refused("orbitcomb", [*GOOD, word], EXIT_VALUE, word)

    def test_missing_files(self):
        workunit = TESTDATA / "binary.bin4"
        for arguments in ([], ["-o", "result.cand"]):
            self.assert_refused("orbitcomb", arguments, EXIT_FILE_KIND, "no input", "-i")
        self.assert_refused("orbitcomb", ["-i", workunit], EXIT_FILE_KIND, "name the result", "-o")
        self.assert_refused("orbitcomb", [*GOOD, "-i", workunit], EXIT_FILE_KIND, "-o")

    def test_an_unavailable_back_end_says_why(self):
        for backend in ("cuda", "opencl"):
            why = "no device 63" if devices_of(backend) else "unavailable: "
            arguments = [*GOOD, "--backend", backend, "-D", "63"]
            self.assert_refused("orbitcomb", arguments, EXIT_NO_DEVICE, backend, why)


class BadOutputs(Case):
    def test_unwritable(self):
        Path("folder").mkdir()
        Path("file").touch()
        for path in ("absent/result", "folder", "file/result"):
            with self.subTest(path):
                self.assert_refused("orbitcomb", [*GOOD[:-1], path], EXIT_IO, path)
                self.assert_refused("orbitcomb", [*GOOD, "-c", path], EXIT_IO, path)

    def test_a_full_disk(self):
        done = run("orbitcomb", *GOOD[:-1], "/dev/full")
        self.assertEqual(done.returncode, EXIT_IO)
        self.assertIn("/dev/full", done.stderr)

    def test_an_input_is_never_overwritten(self):
        Path("orbits").write_text("1000 0 0\n")
        Path("link").symlink_to("orbits")
        for path in ("orbits", "./orbits", "link"):
            arguments = [*GOOD[:-1], path, "-t", "orbits"]
            self.assert_refused("orbitcomb", arguments, EXIT_FILE_KIND, "overwritten")
        self.assertEqual(Path("orbits").read_text(), "1000 0 0\n")

    def test_one_file_for_two_outputs(self):
        for more in (["-c", "result.cand"], ["-i", TESTDATA / "binary.bin4", "-o", "result.cand"]):
            self.assert_refused("orbitcomb", [*GOOD, *more], EXIT_FILE_KIND, "twice")

    def test_a_clash_between_the_ends_of_a_large_bundle(self):
        bundle = [word for n in range(1000) for word in ("-i", f"{n}.dat", "-o", f"{n}.cand")]
        for last, words in (("./0.cand", "twice"), ("0.inf", "overwritten")):
            self.assert_refused("orbitcomb", [*bundle[:-1], last], EXIT_FILE_KIND, last, words)


if __name__ == "__main__":
    main()
