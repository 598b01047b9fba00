"""Random graphs with few labels, so that loops, parallel edges and ties are common."""

from hypothesis import strategies as st

CONCEPTS = ("go-01", "go-02", "cat", "Cat", "name", "and")
ROLES = (":ARG0", ":ARG1", ":ARG0-of", ":mod", ":domain", ":consist-of", ":op1", ":op2", ":name")
ATTRIBUTES = (":polarity -", ":mod 4", ':op1 "a b"', ":op2 v1x", ':wiki "W"', ":quant 2~e.1")


@st.composite
def graphs(draw, max_nodes=6, variable="v"):
    size = draw(st.integers(1, max_nodes))
    role, node = st.sampled_from(ROLES), st.integers(0, size - 1)
    below = [[] for _ in range(size)]
    for _ in range(draw(st.integers(0, size + 1))):
        below[draw(node)].append(f"{draw(role)} {variable}{draw(node)}")
    for _ in range(draw(st.integers(0, 3))):
        below[draw(node)].append(draw(st.sampled_from(ATTRIBUTES)))
    for at in reversed(range(size)):
        text = f"({variable}{at} / {draw(st.sampled_from(CONCEPTS))} {' '.join(below[at])})"
        if at:
            below[draw(st.integers(0, at - 1))].append(f"{draw(role)} {text}")
    return text
