"""The choices about how a file is read."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from logreg.errors import DataError
from logreg.tables.rules import RULES, Rule

Mark = Literal[".", ","]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: find out.

    A field whose default is a tuple also takes a list, as JSON gives, or a single text.
    """

    sheet: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # the file's own row number, from 1; 0 for no header
    decimal: Mark | None = None
    keep_spellings: tuple[str, ...] = ()  # columns whose labels are not merged
    rules_off: tuple[Rule, ...] = ()

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(field.default, tuple):
                given = getattr(self, field.name)
                items = (given,) if isinstance(given, str) else given
                object.__setattr__(self, field.name, tuple(map(_frozen, items)))
        if self.decimal not in (None, ".", ","):
            raise DataError("The decimal mark must be a point or a comma.")
        if self.header_row is not None and self.header_row < 0:
            raise DataError("The header row must be a row number, or 0 if there is no header.")
        for rule in self.rules_off:
            if rule not in RULES:
                raise DataError(f"There is no rule “{rule}”; choose among {', '.join(RULES)}.")

    def without(self, rule: Rule) -> "ReadOptions":
        """These options with one more rule switched off."""
        return replace(self, rules_off=(*self.rules_off, rule))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
