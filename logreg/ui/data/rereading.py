"""Reading the loaded table another way, and keeping the choices made about it."""

from dataclasses import replace

from logreg.design.carrying import carry, new_names, renamed, respelled
from logreg.design.settings import AUTO
from logreg.design.study_editing import is_order_declined, with_evident_order
from logreg.messages import say
from logreg.tables import ReadOptions, Table
from logreg.ui.history import Source
from logreg.ui.read_controls import reading_spinner
from logreg.ui.workspace import workspace

CHANGE = say("the change to how the table is read")


def read_again(options: ReadOptions, step: str = CHANGE) -> None:
    with reading_spinner():
        use_reading(*other_reading(options), step)


def other_reading(options: ReadOptions) -> tuple[Source, Table]:
    space = workspace()
    old = space.loaded()[0]
    assert space.state.reading
    reading = replace(space.state.reading, options=options)
    table = reading.read()
    # Another encoding gives the columns other names, which the options have to follow.
    following = ReadOptions(**renamed(vars(options), new_names(old, table)))
    if (following := replace(following, sheet=options.sheet)) != options:
        reading = replace(reading, options=following)
        table = reading.read()
    return reading, table


def _weights(table: Table) -> tuple[str | None, str | None]:
    return table.weight_column, table.survey_weight


def use_reading(reading: Source, table: Table, step: str = CHANGE) -> None:
    """The choices stay, as far as they still apply."""
    space = workspace()
    old, settings = space.loaded()
    declined = is_order_declined(old, settings)
    settings = respelled(settings, old, table)
    if settings.weights is None and _weights(table) not in (_weights(old), (None, None)):
        settings = settings.but(weights=AUTO)  # The user has just named another.
    if space.has_outcome and (settings.outcome in table.columns or len(settings.changes()) > 1):
        settings, dropped = carry(settings, table)
        settings = settings if declined else with_evident_order(table, settings)
        space.load(table, settings, step, reading=reading, chosen=True, dropped=dropped)
    else:
        space.load(table, None, step, reading=reading, chosen=True)
