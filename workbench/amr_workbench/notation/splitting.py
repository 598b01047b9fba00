"""Splits the text of a file into entries, so that no broken graph can affect its neighbours."""

import re
from collections.abc import Iterable, Iterator

from amr_workbench.errors import Problem, abridged
from amr_workbench.graph.amr import Amr
from amr_workbench.limits import MAX_ENTRY_CHARACTERS
from amr_workbench.notation.entries import Entry, check_length
from amr_workbench.notation.extraction import THINKING_ENDS, THINKING_STARTS
from amr_workbench.notation.parsing import parse_graph
from amr_workbench.notation.pointers import without_pointers
from amr_workbench.notation.tokens import comments_in, open_brackets, with_plain_line_ends

# One line; or, to spare the loop below most lines, a graph's line with the role lines after it;
# or a stretch of blank lines.
_RUN = re.compile(r"[ \t]*+[(:].*(?:\n[ \t]*+:.*)*+\n|(?:[ \t]*+\n)++|.*\n")
_LIKE_A_GRAPH = re.compile(
    r"""\(\s*+[^\W\d][^\s()/]*+\s*+/  # the start of a node
      | ^\(\s*+[^\s()]*+[\s)]*+$      # "()", "(x)", or a graph cut off at its start
      | ^\(\s*+[^\s()]++\s++:\w        # a graph without variables
      | ^[:)] | ^```                  # the rest of a graph, or a fence round one
      | ^[^\W\d]\w*+\s++/\s.*\)$      # a graph without its first bracket
    """,
    re.VERBOSE,
)
_USUAL_LAYOUT = re.compile(r"\(\s*+[^\W\d][^\s()/]*+ *+/.*+(?:\n[ \t]*+:.*+)*+")
_ENDS_IN_ROLE = re.compile(r':[^\s"()/:]*+\s*+\Z')
_PROMISING_KEY = re.compile(r"::(?<![^\s#]::)(id|snt|tok)(?!\S)")


def split_entries(pieces: Iterable[str], file: str = "") -> Iterator[Entry | Problem]:
    """The entries of a text given in pieces of whole lines, and a Problem for each stray line."""
    splitter = _Splitter(file)
    for piece in pieces:
        piece = without_pointers(piece)
        for run in _RUN.findall(piece if piece.endswith("\n") else piece + "\n"):
            splitter.take(run)
        yield from splitter.drain()
    splitter.finish_entry()
    yield from splitter.drain()


def one_entry(text: str, file: str, line: int) -> Entry:
    """A text as exactly one entry, whatever it holds."""
    text = _cleaned(text)
    if "#" not in text or len(text) > MAX_ENTRY_CHARACTERS:
        return Entry(file, line, (), text.strip(), 0)
    found = list(split_entries([text], file))
    entries = [entry for entry in found if isinstance(entry, Entry)]
    comments = entries[0].comments if entries else ()
    return Entry(
        file, line, comments, entries[0].body if len(found) == len(entries) == 1 else text, 0
    )


def one_graph(text: str) -> Amr:
    """A text as one graph with all its comments. A GraphError has the line within the text."""
    text = _cleaned(text)
    check_length(len(text), "", 1)
    return parse_graph(text, comments_in(text))


def stays_one_entry(entry: Entry) -> bool:
    """Whether an entry would be read as itself from a Penman file, and leave its neighbours be.

    One from a record or a list need not: it may hold prose, blank lines and several graphs.
    """
    if not isinstance(entry.body, str) or _USUAL_LAYOUT.fullmatch(entry.body):
        return True
    match list(split_entries([f"(a / unclosed\n\n{entry.text}\n\n(b / next)\n"])):
        case [Entry(body="(a / unclosed"), Entry(body=str(body)), Entry(body="(b / next)")]:
            return body.split() == entry.body.split()
    return False


def _cleaned(text: str) -> str:
    return without_pointers(with_plain_line_ends(text).replace("\ufeff", ""))


class _Splitter:
    def __init__(self, file: str) -> None:
        self.file = file
        self.line = 1
        self.found: list[Entry | Problem] = []
        self.start_entry()

    def start_entry(self) -> None:
        self.first_line = self.body_line = self.next_body_line = 0
        self.size = self.depth = self.counted = 0
        self.comments: list[str] = []
        self.promises: set[str] = set()
        self.body: list[str] = []
        # Blank and comment lines since the last line of the body. They belong to this entry only
        # if its graph goes on after them.
        self.gap: list[tuple[int, str]] = []
        self.after_blank = self.fenced = self.is_thinking = self.awaits_graph = False
        # How much of the body there is once an opening fence has been read.
        self.fence_at = 1
        self.ambiguous_starts: list[int] = []

    def drain(self) -> list[Entry | Problem]:
        found, self.found = self.found, []
        return found

    def take(self, run: str) -> None:
        text = run.strip()
        if not text:
            self.take_blank()
        elif text[0] == "#":
            self.take_comment(text)
        elif text[0] == "<" and THINKING_STARTS.match(text):
            self.start_body(run)
            self.is_thinking = self.awaits_graph = True
            self.follow_thinking(text)
        elif self.body and (self.awaits_graph or self.continues_graph(run, text)):
            self.body += ["\n" * (self.line - self.next_body_line)] if self.gap else []
            self.add_to_body(run)
            if self.awaits_graph:
                self.follow_thinking(text)
        elif _LIKE_A_GRAPH.search(text):
            self.start_body(run)
            self.fenced = text.startswith("```")
        else:
            message = f'text that is neither a comment nor a graph: "{abridged(text)}"'
            self.found.append(Problem(self.file, self.line, message))
            self.take_blank()
        self.line += run.count("\n")
        self.size += len(run) if text else 0
        check_length(self.size, self.file, self.first_line or self.line)

    def start_body(self, run: str) -> None:
        if self.body:
            self.finish_entry()
        self.first_line = self.first_line or self.line
        self.body_line = self.line
        self.add_to_body(run)

    def follow_thinking(self, text: str) -> None:
        """A model's thinking and the graph after it are one entry, whatever drafts it holds."""
        if self.is_thinking:
            *thought, text = THINKING_ENDS.split(text)
            self.is_thinking = not thought
        if not self.is_thinking and _LIKE_A_GRAPH.search(text):
            self.awaits_graph, self.fenced = False, text.lstrip().startswith("```")
            self.counted = self.fence_at = len(self.body)
            self.depth = open_brackets(text)

    def add_to_body(self, run: str) -> None:
        self.body.append(run)
        self.next_body_line = self.line + run.count("\n")
        self.gap, self.after_blank = [], False

    def take_blank(self) -> None:
        if self.body:
            # Comments that a blank line parts from the next graph are not its own.
            self.gap = [(self.line, "")]
        elif not self.promises:
            self.start_entry()
        self.after_blank = True

    def take_comment(self, text: str) -> None:
        keys = set(_PROMISING_KEY.findall(text))
        if self.body and not keys:
            self.gap.append((self.line, text))
            return
        # An id after a blank line opens an entry even if the last one has only a sentence.
        if self.body or keys & self.promises or ("id" in keys and self.after_blank):
            self.finish_entry()
        self.first_line = self.first_line or self.line
        self.comments.append(text)
        self.promises |= keys
        self.after_blank = False

    def continues_graph(self, run: str, text: str) -> bool:
        if text[0] in ":)":
            return not self.after_blank or _indent(run) > 0 or self.is_open()
        if text.startswith("```"):
            closes, self.fenced = self.fenced, False
            return closes or (bool(self.promises) and not self.after_blank)
        if self.fenced and len(self.body) == self.fence_at:
            return True
        if self.after_blank:
            return False
        if not _LIKE_A_GRAPH.search(text):
            return self.is_open()
        if self.promises:
            return True
        if _indent(run) > _indent(self.body[0]):
            return self.is_open()
        if _ENDS_IN_ROLE.search(self.body[-1][-200:]):
            # The role's value, or the next graph after one that was cut off: brackets will tell.
            self.ambiguous_starts.append(len(self.body) + bool(self.gap))
            return True
        return False

    def is_open(self) -> bool:
        self.depth += open_brackets("".join(self.body[self.counted :]))
        self.counted = len(self.body)
        return self.depth > 0

    def finish_entry(self) -> None:
        if self.fenced and len(self.body) == 1 and not self.promises and "(" not in self.body[0]:
            self.found.append(Problem(self.file, self.body_line, "a code fence without a graph"))
        elif self.body or self.promises:
            starts = self.ambiguous_starts
            cuts = starts if starts and self.is_open() and self.body_is_whole_lines() else []
            line, body_line = self.first_line, self.body_line or self.first_line
            comments = tuple(self.comments)
            for start, end in zip([0, *cuts], [*cuts, None], strict=True):
                body = "".join(self.body[start:end])
                self.found.append(Entry(self.file, line, comments, body.rstrip(), body_line))
                line = body_line = body_line + body.count("\n")
                comments = ()
        following = [(line, text) for line, text in self.gap if text]
        self.start_entry()
        if following:
            self.first_line = following[0][0]
            self.comments = [text for _, text in following]

    def body_is_whole_lines(self) -> bool:
        """Whether this looks like a file with one graph a line."""
        return not any(run.lstrip()[:1] in (":", ")") or "\n" in run[:-1] for run in self.body)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
