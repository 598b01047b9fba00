"""An address survives the trip through a query string, and describes its list."""

from urllib.parse import parse_qs, urlencode

import pytest

from amr_workbench.scoring.mistakes import Mistake
from amr_workbench.ui.address import (
    NO_SUCH_ID,
    Address,
    ExportChoice,
    Listing,
    Page,
    Section,
    Settings,
)


def parse(text, page=Page.SENTENCE):
    return Address.parse(page, parse_qs(text, keep_blank_values=True))


@pytest.mark.parametrize(
    "address",
    [
        Address(),
        Address(Page.UPLOAD, ""),
        Address(listing=Listing(other_runs=())),
        Address(settings=Settings(threshold=0.0)),
        Address(settings=Settings(threshold="default")),
        Address(Page.EXPORT, "a&b=c", 3, export=ExportChoice("\u732b", 0.25, 0.5, False, True)),
        Address(
            section=Section.COMPARE,
            listing=Listing(
                other_runs=(1, 4), every_method=True, system="elm", mistake=Mistake("role", "a, b")
            ),
        ),
    ],
)
def test_an_address_is_read_back_as_it_was_written(address):
    assert parse(urlencode(address.query(), doseq=True), address.page) == address


def test_the_addresses_of_the_first_release_mean_the_same():
    text = (
        "corpus=c&run=2&section=Review+queue&sentence=7&order=-gain&text=fox&page=3&pattern=(a)"
        "&in=x&in=y&not_in=z&match=4&against=1&left=x&right=y&method=pivot&solver=exact"
        "&threshold=0.4&parsers=y&parsers=x&pivot=y&row=n1"
    )
    assert parse(text) == Address(
        corpus="c",
        run=2,
        section=Section.REVIEW_QUEUE,
        listing=Listing(3, "-gain", "fox", "(a)", ("x", "y"), ("z",), 4, 1),
        sentence=7,
        settings=Settings("pivot", "exact", 0.4, ("y", "x")),
        pivot="y",
        row="n1",
        left="x",
        right="y",
    )
    assert parse(text).query() == parse_qs(text)


def test_nonsense_is_left_out_but_an_unreadable_id_is_not_taken_for_the_default():
    assert parse("section=x&order=?&page=-1&threshold=nan&method=no&min_agreement=7") == Address()
    assert parse(f"sentence=2.5&run={2**63}") == Address(run=NO_SUCH_ID, sentence=NO_SUCH_ID)
