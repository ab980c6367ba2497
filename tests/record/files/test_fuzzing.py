from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fuzz_files import IDS, WORDS, mangle, samples, try_file, try_id
from tests.record.files.samples import BY_HAND, SGF, XG


def test_a_mangled_file_is_read_or_refused_and_what_is_read_can_be_written():
    random, files = Random(7), [*samples(), *(text.encode() for text in (XG, BY_HAND, SGF) * 5)]
    for _ in range(300):
        try_file(mangle(random.choice(files), random))


def test_a_mangled_id_is_read_or_refused():
    random = Random(7)
    for _ in range(2000):
        try_id(mangle(random.choice(IDS), random))


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from((b"", b"(;GM[6]", b"0 point match\nGame 1\n1) ")), st.lists(st.sampled_from(WORDS) | st.binary())
)
def test_any_bytes_are_read_or_refused(start, words):
    try_file(start + b" ".join(words))
