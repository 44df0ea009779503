"""The parts of the injection campaign."""
