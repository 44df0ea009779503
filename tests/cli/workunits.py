"""The workunit format, written from its definition without the product's code."""

import gzip
import struct

from harness import TESTDATA

HEADER = struct.Struct("<15d3I6H256s256s256s256s")
FIELDS = {"sample_us": 0, "observation_s": 1, "mjd": 2, "dm": 13, "scale": 14, "sample_count": 17}


def unpacked(name):
    return gzip.decompress((TESTDATA / name).read_bytes())


def with_header(workunit, **changes):
    values = list(HEADER.unpack_from(workunit))
    for field, value in changes.items():
        values[FIELDS[field]] = value
    return HEADER.pack(*values) + workunit[HEADER.size :]


def payload(workunit):
    return workunit[HEADER.size :]


def nibbles(workunit):
    return bytes(code for byte in payload(workunit) for code in divmod(byte, 16))
