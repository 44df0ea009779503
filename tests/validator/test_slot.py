"""In a BOINC slot, a witness file's logical name leads to the project's file."""

from pathlib import Path

from harness import case_arguments, main
from verdicts import VALID, ValidatorCase


class Slot(ValidatorCase):
    def test_the_link_is_followed(self):
        link = "<soft_link>upload</soft_link>\n"
        Path("init_data.xml").write_text("<app_init_data>\n</app_init_data>\n")
        Path("logical").write_text(link)
        search = case_arguments("offset")
        self.search(*search, "--witness-file", "logical")
        self.assertEqual(Path("logical").read_text(), link)
        audit = ["audit", "result.cand", *search, "--witness-file", "upload"]
        self.assert_verdict(VALID, "12 of 12", *audit)


if __name__ == "__main__":
    main()
