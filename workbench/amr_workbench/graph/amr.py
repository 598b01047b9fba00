"""One graph, exactly as its author spelled it."""

from dataclasses import dataclass, replace

from amr_workbench.errors import GraphError
from amr_workbench.graph.metadata import id_and_sentence, parse_metadata
from amr_workbench.limits import MAX_BRANCHES, MAX_NODES, MAX_RELATIONS

CONSTANT = -1
# The token of a reference in a graph that is yet to be arranged.
REFERENCE = "?"

# (parent, role, child, token), one for each role in the text. `child` is a node's number or
# CONSTANT. `token` is the constant or the variable as written, and is empty where the child is
# declared in brackets. Plain tuples, because a corpus has millions.
Branch = tuple[int, str, int, str]


@dataclass(slots=True)
class Amr:
    """A readable graph. Nodes are numbered in order of declaration, so node 0 is the root.

    Branches are in the order of the text. Treat instances as immutable.
    """

    variables: list[str]
    concepts: list[str]
    branches: list[Branch]
    comments: tuple[str, ...] = ()

    @property
    def metadata(self) -> dict[str, str]:
        return parse_metadata(self.comments)

    @property
    def id(self) -> str | None:
        return id_and_sentence(self.comments)[0]

    @property
    def sentence(self) -> str | None:
        return id_and_sentence(self.comments)[1]

    def with_comments(self, comments: tuple[str, ...]) -> "Amr":
        return replace(self, comments=comments)

    def is_written_like(self, other: "Amr") -> bool:
        """Whether both have the same text, whatever their comments say."""
        has_same_nodes = self.variables == other.variables and self.concepts == other.concepts
        return has_same_nodes and self.branches == other.branches

    def __str__(self) -> str:
        from amr_workbench.notation.writing import format_graph

        return format_graph(self)

    def _repr_svg_(self) -> str | None:
        from amr_workbench.figures.pictures import of_graph

        return of_graph(self)


# Holds the place of a sentence that has no graph.
PLACEHOLDER = Amr(["a"], ["amr-empty"], [])


def check_size(graph: Amr) -> None:
    nodes, branches = len(graph.variables), len(graph.branches)
    if nodes <= MAX_NODES and branches <= MAX_RELATIONS:
        return
    relations = sum(branch[2] != CONSTANT for branch in graph.branches)
    for count, limit, things in (
        (nodes, MAX_NODES, "nodes"),
        (relations, MAX_RELATIONS, "relations"),
        (branches, MAX_BRANCHES, "roles"),
    ):
        if count > limit:
            raise GraphError(f"the graph has {count:,} {things}; the limit is {limit:,}", line=1)
