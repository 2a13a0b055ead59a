"""How many rows each step of the preparation keeps or groups, and cuts that share them evenly."""

from decimal import ROUND_FLOOR, Decimal

import numpy as np

from logreg.design import duplicates
from logreg.design.computed import numbers, prepared
from logreg.design.roles import assign_roles, check_names, with_role
from logreg.design.settings import Settings
from logreg.design.variables import kept_rows
from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import Labels, Table
from logreg.wording import quoted_column


def remaining(table: Table, settings: Settings) -> list[np.ndarray]:
    """Masks of the rows before the first filter, and after each."""
    table = prepared(table, settings)
    masks = [duplicates.unrepeated(table, settings)]
    for name, rule in settings.keep.items():
        masks.append(masks[-1] & kept_rows(table, name, rule))
    return masks


def level_sizes(labels: Labels, rows: np.ndarray) -> dict[str, int]:
    codes = labels.codes[rows & (labels.codes >= 0)]
    return dict(
        zip(labels.levels, np.bincount(codes, None, len(labels.levels)).tolist(), strict=True)
    )


def quantile_cuts(
    table: Table, column: str, bands: int, settings: Settings | None = None
) -> tuple[float, ...]:
    """Cuts into bands of as equal a size as ties allow, which may leave fewer bands.

    With `settings`, the column may be computed, only the kept rows count, and weights apply.
    """
    if bands < 2:
        raise DataError(say("Ask for two bands or more."))
    weights = np.ones(len(table))
    if settings is not None:
        table, weights = prepared(table, settings), remaining(table, settings)[-1].astype(float)
        columns = assign_roles(table, settings)
        for counter in with_role(columns, "weights", "survey_weights", "trials"):
            weights *= table.numbers(counter)
    check_names(table, [column])
    values = numbers(table, column)
    used = ~np.isnan(values) & (weights > 0)
    distinct, positions = np.unique(values[used], return_inverse=True)
    if len(distinct) < 2:
        raise DataError(
            say("{column} does not vary in the {rows} that are kept.", column=quoted_column(column))
        )
    cumulative = np.cumsum(np.bincount(positions, weights[used]))
    targets = cumulative[-1] * np.arange(1, bands) / bands
    ends = sorted({int(np.abs(cumulative[:-1] - target).argmin()) for target in targets})
    return tuple(_roundest(float(distinct[end]), float(distinct[end + 1])) for end in ends)


def _roundest(above: float, up_to: float) -> float:
    """The number with the fewest digits in a gap between two values."""
    exact = Decimal(repr(up_to))
    for power in range(exact.adjusted() + 1, exact.adjusted() - 17, -1):
        cut = float(exact.quantize(Decimal(1).scaleb(power), ROUND_FLOOR))
        if cut > above:
            return cut
    return up_to
