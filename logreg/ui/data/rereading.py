"""Reading the loaded table another way, and keeping the choices made about it."""

from dataclasses import replace

from logreg.design.carrying import carry, new_names, renamed, respelled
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


def use_reading(reading: Source, table: Table, step: str = CHANGE) -> None:
    """The choices stay, as far as they still apply."""
    space = workspace()
    old, settings = space.loaded()
    settings = respelled(settings, old, table)
    if space.has_outcome and (settings.outcome in table.columns or len(settings.changes()) > 1):
        settings, dropped = carry(settings, table)
        space.load(table, settings, step, reading=reading, chosen=True, dropped=dropped)
    else:
        space.load(table, None, step, reading=reading, chosen=True)
