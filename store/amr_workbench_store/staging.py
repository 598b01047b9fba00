"""Adds and deletes graphs in short transactions, so that no large job keeps other writers out.

A staged graph is invisible until an entry names it. An edition that no system or run names is swept
away, and so are the graphs and sentences that only it had.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain

from amr_workbench_store.database import Database, StoreError
from amr_workbench_store.graphs import GraphRows, add_graphs, integers

# Each takes a few tenths of a second.
_VALUES_A_WRITE, _GRAPHS_A_DELETE, _PAGES_A_VACUUM = 700_000, 2_000, 10_000
# A waiting writer tries again every tenth of a second, and must find the lock free.
_PAUSE_SECONDS = 0.03

_NEEDED_EDITIONS = """SELECT edition_id FROM system WHERE edition_id NOT NULL
                      UNION SELECT edition_id FROM run_input"""
_UNNEEDED_EDITIONS = f"SELECT id FROM edition WHERE id NOT IN ({_NEEDED_EDITIONS})"
_UNNEEDED_GRAPHS = f"""SELECT id FROM graph WHERE id NOT IN
                       (SELECT graph_id FROM entry WHERE edition_id IN ({_NEEDED_EDITIONS}))"""
_DROP_UNNEEDED_SENTENCES = """
    DELETE FROM sentence WHERE position IS NULL
    AND NOT EXISTS (SELECT 1 FROM entry WHERE sentence_id = sentence.id)
    AND NOT EXISTS (SELECT 1 FROM decision WHERE sentence_id = sentence.id)"""


def stage(database: Database, graphs: Iterable[GraphRows]) -> list[int]:
    """Returns the graphs' ids. Call it, and name them in entries, within `staging`."""
    ids: list[int] = []
    waiting, values = [], 0
    for graph in chain(graphs, [None]):
        if graph:
            waiting.append(graph)
            values += 30 + len(graph.nodes) + len(graph.edges)
        if waiting and (graph is None or values >= _VALUES_A_WRITE):
            with database.writing(is_staging=True) as connection:
                ids += add_graphs(connection, waiting)
            waiting, values = [], 0
    return ids


@contextmanager
def staging(database: Database) -> Iterator[None]:
    """While any job is in here, no graph is deleted. The last one to leave sweeps."""
    try:
        with database.shared_lock():
            yield
    except KeyboardInterrupt:
        raise  # The user wants to stop now. The next job sweeps.
    except BaseException:
        sweep(database)
        raise
    sweep(database)


def sweep(database: Database) -> None:
    """Gives the space of what nothing needs back to the disk. If it cannot, a later sweep will."""
    with suppress(StoreError):
        # Only a job at work could name any of these again, and the lock shows that there is none.
        with database.sole_lock(patience=0), database.reading() as connection:
            editions = connection.exec_driver_sql(_UNNEEDED_EDITIONS).scalars().all()
            graphs = connection.exec_driver_sql(_UNNEEDED_GRAPHS).scalars().all()
        for edition in editions:
            with database.writing() as connection:
                connection.exec_driver_sql("DELETE FROM edition WHERE id = ?", (edition,))
                connection.exec_driver_sql(_DROP_UNNEEDED_SENTENCES)
            time.sleep(_PAUSE_SECONDS)
        for start in range(0, len(graphs), _GRAPHS_A_DELETE):
            with database.writing() as connection:
                doomed = integers(graphs[start : start + _GRAPHS_A_DELETE])
                connection.exec_driver_sql(f"DELETE FROM graph WHERE id IN ({doomed})")
            time.sleep(_PAUSE_SECONDS)
        while database.give_back(_PAGES_A_VACUUM):
            time.sleep(_PAUSE_SECONDS)
