"""Whether entries are of the same sentence, as far as their words tell without parsing."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations

from amr_workbench.corpus.sentences import are_alike, fills_in, sentence_key
from amr_workbench.graph.metadata import id_and_sentence
from amr_workbench.notation.entries import Entry

# A concept up to its first hyphen or dot, so that senses and spellings matter little.
_WORD = re.compile(r'/\s*"?([^\s()".~-]+)')
# Beyond chance, parsers of the same sentences share about half their concepts or more, and
# shifted or unrelated files a tenth or less.
_RELATED_FROM = 0.25
FEWEST_TO_JUDGE = 5
# Graphs of one sentence are at least this alike, unless a parser has failed on it.
_ALIKE_GRAPHS = 0.3


def words_of(entry: Entry) -> set[str]:
    text = entry.body if isinstance(entry.body, str) else " /".join(["", *entry.parse().concepts])
    return set(_WORD.findall(text.lower()))


def likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def are_related(one: Sequence[set[str]], other: Sequence[set[str]]) -> bool | None:
    """Whether graphs agree better with their partners than with others. None for too few."""
    pairs = [(ours, theirs) for ours, theirs in zip(one, other, strict=True) if ours and theirs]
    if len(pairs) < FEWEST_TO_JUDGE:
        return None
    size = sum(len(ours) + len(theirs) for ours, theirs in pairs) / 2
    same = sum(len(ours & theirs) for ours, theirs in pairs)
    chance = sum(len(ours & pairs[at - 1][1]) for at, (ours, _) in enumerate(pairs))
    return same - chance > _RELATED_FROM * (size - chance)


def are_strangers(one: Sequence[set[str]], other: Sequence[set[str]]) -> bool:
    """Whether graphs are unrelated, and not merely so uniform that any would match any."""
    if are_related(one, other) is not False:
        return False
    pairs = [(ours, theirs) for ours, theirs in zip(one, other, strict=True) if ours and theirs]
    return any(ours != theirs for ours, theirs in pairs)


def related_groups(
    words: Mapping[int, Sequence[set[str]]], *, if_in_doubt: bool
) -> dict[int, frozenset[int]]:
    """For each system, all whose graphs are related to its own, directly or through others.

    `words` has each system's words for the same sentences. `if_in_doubt` says whether two systems
    count as related where they share too few sentences to judge by.
    """
    groups = {system: frozenset([system]) for system in words}
    for one, other in combinations(words, 2):
        if groups[one] == groups[other]:
            continue
        is_related = are_related(words[one], words[other])
        if is_related or (is_related is None and if_in_doubt):
            joined = groups[one] | groups[other]
            groups |= dict.fromkeys(joined, joined)
    return groups


def have_alike_graphs(one: Entry, other: Entry) -> bool:
    return likeness(words_of(one), words_of(other)) >= _ALIKE_GRAPHS


def have_alike_sentences(one: Entry, other: Entry) -> bool:
    ours, theirs = (id_and_sentence(entry.comments)[1] or "" for entry in (one, other))
    is_filled_in = fills_in(ours, theirs) or fills_in(theirs, ours)
    return is_filled_in or are_alike(sentence_key(ours) or "", sentence_key(theirs) or "")
