"""The MaxMatch search against an exhaustive reading of its definition."""

from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from sgec_cli.metrics.gold import Span
from sgec_cli.metrics.maxmatch import Lattice
from sgec_cli.metrics.tally import count_outcomes

WORDS = st.lists(st.sampled_from("abc"), max_size=6)


def minimal_steps(source, output, substitution):
    """Every step of every cheapest alignment, with whether it keeps a word."""

    def moves(i, j):
        if i < len(source) and j < len(output):
            yield (i + 1, j + 1), 0 if source[i] == output[j] else substitution
        if i < len(source):
            yield (i + 1, j), 1
        if j < len(output):
            yield (i, j + 1), 1

    @cache
    def remaining(node):
        return min((cost + remaining(after) for after, cost in moves(*node)), default=0)

    steps, pending = set(), [(0, 0)]
    while pending:
        node = pending.pop()
        for after, cost in moves(*node):
            step = (node, after, cost == 0)
            if cost + remaining(after) == remaining(node) and step not in steps:
                steps.add(step)
                pending.append(after)
    return steps


def exhaustive(source, output, gold):
    """(hits, false alarms) of the best path, building every compound edge."""
    steps = minimal_steps(source, output, 1) | minimal_steps(source, output, 2)

    @cache
    def edges(node, unchanged_allowed):
        found = set()
        for start, after, keeps in steps:
            if start == node and keeps <= unchanged_allowed:
                found.add((after, 1))
                found |= {(end, n + 1) for end, n in edges(after, unchanged_allowed - keeps)}
        return found

    @cache
    def best(node, unused):
        options = []
        for end, length in edges(node, 2):
            before, after = source[node[0] : end[0]], output[node[1] : end[1]]
            edit = (node[0], end[0], " ".join(after))
            hits, steps_outside, others = best(end, unused)
            options.append((hits, steps_outside + length, others + (before != after)))
            if before != after and edit in unused:
                hits, steps_outside, others = best(end, unused - {edit})
                options.append((hits - 1, steps_outside, others))
        return min(options, default=(0, 0, 0))

    hits, _, others = best((0, 0), frozenset(gold))
    return -hits, others


@settings(max_examples=400)
@given(WORDS, WORDS, st.data())
def test_the_search_finds_the_best_path(source, output, data):
    starts = data.draw(st.sets(st.integers(0, len(source)), max_size=3))
    gold = []
    for start in sorted(starts):
        first = data.draw(st.integers(0, len(output)))
        correction = " ".join(output[first : first + data.draw(st.integers(0, 3))])
        gold.append((start, min(start + data.draw(st.integers(0, 3)), len(source)), correction))
    spans = [Span(start, end, (correction,)) for start, end, correction in gold]
    hits, false_alarms, misses = count_outcomes(Lattice(source, output).outcomes(spans))
    assert (hits, false_alarms) == exhaustive(source, output, gold)
    assert hits + misses == len(gold)


def test_a_gold_insertion_is_matched_once():
    outcomes = Lattice(["cat"], ["the", "the", "cat"]).outcomes([Span(0, 0, ("the",))])
    assert count_outcomes(outcomes) == (1, 1, 0)


def test_a_looping_output_is_one_false_alarm():
    clause = " that it is too late"
    source = f"when he go home he says{clause} to eat anything"
    output = f"when he goes home he says{clause * 16} to eat anything"
    outcomes = Lattice(source.split(), output.split()).outcomes([Span(2, 3, ("goes",))])
    assert count_outcomes(outcomes) == (1, 1, 0)
