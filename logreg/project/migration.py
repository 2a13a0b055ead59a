"""Projects of earlier format versions. Where a default has changed, the old one is written in."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from logreg.design.baselines import no_of
from logreg.design.cases import select_cases
from logreg.design.categories import default_reference
from logreg.design.settings import Settings
from logreg.design.variables import read_labels
from logreg.errors import DataError
from logreg.tables import ReadOptions, Table


def read_as_version_3(read: Callable[[ReadOptions], Table], options: ReadOptions) -> Table:
    """Up to version 3, months such as 2024-12 were labels, and the year 55 was 2055."""
    table = read(options)
    rules = [(name, "months", "off") for name in table.columns if table.holds_months(name)]
    rules += [
        (x.column, "century", "later") for x in table.questions if x.column and x.kind == "century"
    ]
    return read(replace(options, cell_rules=(*options.cell_rules, *rules))) if rules else table


def with_event_of_version_3(table: Table, settings: Settings) -> Settings:
    """Up to version 3, only yes and no told the event. So "negative" was it, if it was rarer."""
    name = settings.outcome
    if (
        settings.event is not None
        or name in settings.reference
        or settings.order
        or settings.trials
    ):
        return settings
    with suppress(DataError):  # Settings that give no model had no event.
        cases = select_cases(table, settings)
        if cases.task != "binary":
            return settings
        cuts, merge = settings.bands.get(name, ()), settings.merge.get(name, {})
        shares = dict(zip(cases.classes, cases.class_shares, strict=True))
        levels = read_labels(cases.table, name, cuts, merge).levels  # Their order settles a tie.
        sizes = {level: shares[level] for level in levels if level in shares}
        baseline = default_reference(cases.table, name, sizes, settings, no_of(list(sizes)))
        if baseline != cases.classes[0]:
            return settings.but(event=cases.classes[0])
    return settings
