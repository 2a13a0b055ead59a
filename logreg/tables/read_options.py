"""The choices about how a file is read."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from numbers import Integral
from typing import Any, Literal, get_args

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables.words import composed
from logreg.wording import listed

Mark = Literal[".", ","]

# The rules about formats and rows that `ReadOptions.rules_off` can switch off.
Rule = Literal[
    "stray_quotes",
    "rows_in_quotes",
    "hidden_rows",
    "file_weight",
    "stata_dates",
    "descriptions",
    "header_copies",
    "short_rows",
    "rows_after_blank",
    "second_table",
    "totals",
    "notes",
]
RULES: tuple[Rule, ...] = get_args(Rule)

# The rules about cells, each with what can be chosen in place of its own judgement.
CELL_RULES = {
    "codes": ("off",),
    "limits": ("off", "half", "limit"),
    "percent": ("off",),
    "stray_marks": ("off",),
    "boxes": ("off",),
    "synonyms": ("off",),
    "ticks": ("off", "on"),
    "dates": ("day_first", "month_first"),
    "century": ("earlier", "later"),
    "months": ("off",),
    "day_numbers": ("off", "on"),
    "weight": ("off", "counts", "survey"),
    "design": ("off",),  # Whether to ask if the column holds strata, clusters, sets or trials.
}
_PER_COLUMN = {"missing_codes": 2, "real_values": 2, "same_labels": 3, "cell_rules": 3}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means: find out.

    A field whose default is a tuple also takes a list, as JSON gives, or a single text. The last
    four also take a mapping by column, and there the column None stands for every column.
    """

    sheet: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # the file's own row number, from 1; 0 for no header
    decimal: Mark | None = None
    keep_spellings: tuple[str, ...] = ()  # columns whose labels are not merged
    rules_off: tuple[Rule, ...] = ()
    missing_codes: tuple[tuple[str | None, str], ...] = ()  # (column, code), or a bare code
    real_values: tuple[tuple[str | None, str], ...] = ()  # likewise; they only look like codes
    same_labels: tuple[tuple[str | None, str, str], ...] = ()  # (column, spelling, its level)
    cell_rules: tuple[tuple[str | None, str, str], ...] = ()  # (column, rule, choice)

    def __post_init__(self) -> None:
        for field in fields(self):
            given = getattr(self, field.name)
            if field.name in _PER_COLUMN:
                object.__setattr__(self, field.name, _entries(field.name, given))
            elif isinstance(field.default, tuple):
                object.__setattr__(self, field.name, tuple(_items(given)))
        if self.decimal not in (None, ".", ","):
            raise DataError(say("The decimal mark must be a point or a comma."))
        row = self.header_row
        if row is not None and (not isinstance(row, Integral) or row < 0):
            raise DataError(say("The header row must be a row number, or 0 if there is no header."))
        for rule in self.rules_off:
            if rule not in RULES:
                raise _no_such_rule(rule, RULES)
        for _, name, choice in self.cell_rules:
            if name not in CELL_RULES:
                raise _no_such_rule(name, CELL_RULES)
            if choice not in CELL_RULES[name]:
                raise DataError(
                    say(
                        "The rule “{name}” can be set to {choices}, but not to “{choice}”.",
                        name=name,
                        choices=listed(CELL_RULES[name], last="or"),
                        choice=choice,
                    )
                )

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "ReadOptions":
        """From a caller's keywords."""
        known = [field.name for field in fields(cls)]
        if unknown := sorted(options.keys() - set(known)):
            raise DataError(f"There is no option {unknown[0]}. The options are {', '.join(known)}.")
        return cls(**options)

    def without(self, rule: Rule) -> "ReadOptions":
        """These options with one more rule switched off."""
        return replace(self, rules_off=(*self.rules_off, rule))

    def named_columns(self) -> list[str]:
        """The columns that a choice about cells names."""
        names = (entry[0] for field in _PER_COLUMN for entry in getattr(self, field))
        return [name for name in dict.fromkeys(names) if name is not None]


def _no_such_rule(name: str, rules: Collection[str]) -> DataError:
    return DataError(
        say(
            "There is no rule “{name}”; choose among {rules}.",
            name=name,
            rules=listed(rules, len(rules)),
        )
    )


def _items(given: Any) -> Iterator[Any]:
    return iter([given] if isinstance(given, str | int | float) else given)


def _entries(name: str, given: Any) -> tuple[tuple[Any, ...], ...]:
    """Each entry once, as a column and then texts."""
    try:
        entries = [
            (None if column is None else str(column), *map(_text, rest))
            for column, *rest in _flattened(given)
        ]
    except (TypeError, ValueError):
        entries = [()]
    if any(len(entry) != _PER_COLUMN[name] for entry in entries):
        raise DataError(
            say("The option {name} has the wrong form; give a mapping by column.", name=name)
        )
    return tuple(dict.fromkeys(entries))


def _flattened(given: Any) -> Iterator[Any]:
    if not isinstance(given, Mapping):
        yield from (x if isinstance(x, list | tuple) else (None, x) for x in _items(given))
        return
    for column, inner in given.items():
        rests = inner.items() if isinstance(inner, Mapping) else zip(_items(inner))
        yield from ((column, *rest) for rest in rests)


def _text(code: Any) -> str:
    is_whole = isinstance(code, float) and code.is_integer()
    return composed(str(int(code) if is_whole else code).strip())
