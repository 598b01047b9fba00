"""From the list that an address describes to its sentences."""

from collections.abc import Sequence
from dataclasses import replace

from amr_workbench.options import METHODS
from amr_workbench.scoring.league import League, Standing
from amr_workbench.ui import results
from amr_workbench.ui.address import CORPUS_ORDER, Address, Listing, Section
from amr_workbench.workspace.overview import CorpusInfo
from amr_workbench.workspace.workspace import Workspace
from amr_workbench_store.runs import QUEUE


def sentence_numbers(workspace: Workspace, info: CorpusInfo, address: Address) -> Sequence[int]:
    """The whole list in order, whichever page of it is on show. Each sentence comes once.

    An address that describes no list gives the corpus, as a `range`. Any other list takes a
    pass over the corpus, so keep the result while `identity(address)` stays the same.
    """
    listing, run = address.listing, address.run_in(info)
    run_id = run.id if run else None
    match address.section:
        case Section.QUESTIONS:
            return list(dict.fromkeys(workspace.questions(info.name, run_id, info.sentences)))
        case Section.SEARCH if listing.pattern.strip():
            within, not_in = search_scope(info, listing)
            found = workspace.search(
                info.name, listing.pattern, system=within, not_in=not_in, limit=None
            )
            return list(dict.fromkeys(match.number for match in found.matches))
        case Section.RUNS if run and listing.against in [other.id for other in info.runs]:
            comparison = results.run_comparison(workspace, info, run.id, listing.against)
            return comparison.result().sentences
        case Section.COMPARE if listing.mistake and info.gold and info.parsers:
            league = results.system_comparison(workspace, info, address).result()
            return sentences_with_mistake(league, listing)
    order = order_of(address)
    if order == CORPUS_ORDER and not listing.text:
        return range(1, info.sentences + 1)
    _, listed = workspace.sentences(info.name, run_id, containing=listing.text, order=order)
    return [each.position + 1 for each in listed]


def identity(address: Address) -> Address:
    """The part of an address that decides which sentences its list has."""
    listing = replace(address.listing, page=1, match=0)
    return Address(corpus=address.corpus, run=address.run, section=address.section, listing=listing)


def order_of(address: Address) -> str:
    """The `order` that `Workspace.sentences` takes for this list."""
    return QUEUE if address.section is Section.REVIEW_QUEUE else address.listing.order


def system_names(info: CorpusInfo) -> list[str]:
    """Of the parsers, the gold and the runs."""
    return [system.name for system in info.systems] + [run.system for run in info.runs]


def search_scope(info: CorpusInfo, listing: Listing) -> tuple[list[str], list[str]]:
    """The systems that must have the pattern and those that must not, as far as they exist."""
    names = system_names(info)
    within = [name for name in listing.within if name in names]
    not_in = [name for name in listing.not_in if name in names]
    return within, not_in


def chosen_system(league: League, listing: Listing) -> Standing:
    """The system whose errors are listed: the one that is named, or else the first."""
    named = (system for system in league.systems if system.name == listing.system)
    return next(named, league.systems[0])


def is_tried_method(system: Standing) -> bool:
    """Whether a row of Compare is a method that was tried, and so has no stored graphs."""
    return system.is_ensemble and system.name in METHODS


def sentences_with_mistake(league: League, listing: Listing) -> list[int]:
    """The sentences in which the chosen system makes the chosen error."""
    if listing.mistake is None:
        return []
    return sorted(set(chosen_system(league, listing).mistakes.get(listing.mistake, ())))
