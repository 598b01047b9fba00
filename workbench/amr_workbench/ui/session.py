"""What one browser tab remembers besides its address, as typed records."""

from dataclasses import dataclass
from typing import TypeVar, cast

import streamlit as st

Record = TypeVar("Record")


def state(kind: type[Record]) -> Record:
    """This tab's one record of a class, which is made without arguments at its first use."""
    key = f"{kind.__module__}.{kind.__qualname__}"
    if key not in st.session_state:
        st.session_state[key] = kind()
    return cast(Record, st.session_state[key])


@dataclass
class Refusal:
    """Why the user's last action was not carried out. A callback leaves it for the page."""

    reason: str | None = None

    def take(self) -> str | None:
        """Gives the reason once."""
        reason, self.reason = self.reason, None
        return reason
