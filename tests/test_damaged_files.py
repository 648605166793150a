"""A quick, seeded share of what tests/fuzz/ does at length."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from parser_targets import TARGETS

from sgec_cli.errors import SgecError

DEBRIS = st.binary(max_size=3) | st.sampled_from(
    [b"\n", b'"', b"-1", b"1e999", b"9" * 5000, b"null", b"[]", b"<", b"|||", "²".encode()]
)


@pytest.mark.parametrize("name", TARGETS)
def test_a_damaged_file_is_read_or_refused(name):
    target, seeds = TARGETS[name]
    target(seeds[0].encode())

    @given(st.sampled_from(seeds), st.floats(0, 1), st.integers(0, 8), DEBRIS)
    def damage(seed, place, length, debris):
        data = seed.encode()
        start = int(place * len(data))
        with suppress(SgecError):
            target(data[:start] + debris + data[start + length :])

    damage()


def variations(value):
    """The value with one part of it left out or replaced, in every way."""
    yield from (None, "", "a\n|||", -1, 99, 1e300, True, [], [[]], ["a"], {})
    if isinstance(value, dict):
        for key, part in value.items():
            yield {name: other for name, other in value.items() if name != key}
            yield from (value | {key: changed} for changed in variations(part))
    elif isinstance(value, list) and value:
        yield from ([changed, *value[1:]] for changed in variations(value[0]))


@pytest.mark.parametrize("name", ["exports", "nemo", "lhotse"])
def test_a_record_with_one_wrong_field_is_read_or_refused(name):
    target, seeds = TARGETS[name]
    for line in "".join(seeds).splitlines():
        for record in variations(json.loads(line)):
            with suppress(SgecError):
                target(json.dumps(record).encode())
