"""Changing what a column and its codes are called."""

from collections.abc import Mapping

from logreg.design.settings import Settings
from logreg.messages import Label


def with_label(
    settings: Settings,
    name: str,
    text: str | None = None,
    unit: str | None = None,
    codes: Mapping[str, str] | None = None,
) -> Settings:
    """What is not given stays, and what is empty goes back to the file's own."""
    old = settings.labels.get(name, Label())
    names = {code: new.strip() for code, new in {**old.codes, **(codes or {})}.items()}
    label = Label(
        old.text if text is None else text.strip(),
        old.unit if unit is None else unit.strip(),
        {code: new for code, new in names.items() if new},
    )
    labels = {**settings.labels, name: label}
    return settings.but(labels={key: x for key, x in labels.items() if x != Label()})
