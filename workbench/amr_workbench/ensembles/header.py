"""The metadata of a merged graph."""

import re
from collections.abc import Mapping, Sequence

from amr_workbench.graph.metadata import OWN_PREFIX, fields, format_metadata, one_line

# Keys that describe one parser's graph, and are wrong for any other.
_TIED = frozenset({"node", "edge", "root", "alignments", "short", "umr-alignment", "umr-document"})


def merged_comments(
    headers: Sequence[tuple[str, ...]], unchanged: tuple[str, ...], added: Mapping[str, object]
) -> tuple[str, ...]:
    """The id, the sentence, and what all `headers` agree on, in their own lines where possible.

    `unchanged` is the header of the parser whose very graph is the result, if there is one.
    """
    parsed = {header: {line: fields(line) for line in header} for header in (*headers, unchanged)}
    stated = [{f for found in parsed[h].values() for f in found} for h in dict.fromkeys(headers)]
    agreed = set.intersection(*stated)
    keys = {key for found in stated for key, _ in found}
    identifying = ("id", "snt" if "snt" in keys else "tok")
    for key in identifying:
        values = (f for h in headers for found in parsed[h].values() for f in found if f[0] == key)
        if first := next((field for field in values if field[1]), None):
            agreed.add(first)
    agreed = {f for f in agreed if f[0] not in _TIED and not f[0].startswith(OWN_PREFIX)}
    if any(key in _TIED for found in parsed[unchanged].values() for key, _ in found):
        for found in parsed[unchanged].values():
            if found and (found[0][0] in _TIED or found[0][0] == "tok"):
                agreed.update(found)

    lines = []
    for header in dict.fromkeys((headers[0], unchanged, *headers)):
        used = []
        for line in header:
            found = parsed[header][line]
            kept = [field for field in found if field in agreed]
            used += kept
            if not found:
                is_shared = header is headers[0] and all(line in other for other in headers)
                lines += [line] if is_shared else []
            elif kept:
                lines.append(line if kept == found else one_line(kept))
        agreed.difference_update(used)
    if len(stated) > 1:
        # An id that a later file supplied still goes first, where readers look for it.
        lines.sort(key=lambda line: not line.startswith("# ::id "))
    return (*lines, *own_comments(added))


def own_comments(added: Mapping[str, object]) -> tuple[str, ...]:
    return format_metadata({OWN_PREFIX + key: _as_value(value) for key, value in added.items()})


def _as_value(value: object) -> str:
    return " ".join(re.sub("::+", ":", str(value)).split())


class Credits:
    """Puts today's names into the lines of a merged graph that name its parsers.

    Args:
        names: Today's name of every parser of the ensemble, by the name that it had.
        is_sorted: Whether the method lists its parsers by name, and not in their order.
    """

    def __init__(self, names: Mapping[str, str], *, is_sorted: bool) -> None:
        self._names = {_as_value(then): now for then, now in names.items()}
        self._is_sorted = is_sorted
        # A name may hold a comma itself, so a list is read by its names, the longest first.
        known = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        self._listed = re.compile(f"({known})(?:, |$)")

    def renamed(self, comments: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(self._renamed_line, comments))

    def _renamed_line(self, line: str) -> str:
        for key in ("parsers", "pivot"):
            start = f"# ::{OWN_PREFIX}{key} "
            if line.startswith(start):
                names = [self._names[then] for then in self._listed.findall(line, len(start))]
                if key == "parsers" and self._is_sorted:
                    names.sort()
                return start + _as_value(", ".join(names))
        return line
