"""How many events to expect in new rows that say how many trials they hold."""

import numpy as np
import pandas as pd

from logreg.design.new_cells import find_columns
from logreg.tables import Table

EXPECTED = "expected_events"


def expected_events(
    rows: Table | pd.DataFrame, trials: str | None, chances: np.ndarray | None
) -> dict[str, np.ndarray]:
    """From the event's `chances`, a column of predictions; none where there are no trials."""
    present = [str(name) for name in rows.columns]
    if (
        trials is None
        or chances is None
        or not (header := find_columns([trials], present).get(trials))
    ):
        return {}
    if isinstance(rows, pd.DataFrame):
        rows = Table.from_frame(rows.iloc[:, [present.index(header)]].set_axis([trials], axis=1))
        header = rows.columns[0]
    counts = rows.numbers(header)
    return {EXPECTED: np.where(counts >= 0, counts * chances, np.nan)}
