"""The part that each column plays, and why."""

import difflib
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from logreg.design import names, people
from logreg.design.settings import AUTO, Settings
from logreg.errors import DataError
from logreg.parallel import each
from logreg.tables import Table, fold_label
from logreg.wording import named, percent, quoted

Role = Literal["outcome", "number", "category", "weights", "groups", "left_out"]

MANY_LEVELS = 100
FEW_VALUES = 10
FEWEST_PEOPLE = 5
REPEATED_SHARE = 0.1  # An identifier whose repeats hold this share of the rows is the subject.


@dataclass(frozen=True)
class Profile:
    """`distinct` is counted only where a default depends on it: in labels and whole numbers."""

    kind: str
    rows: int
    present: int
    distinct: int | None = None
    repeated: int = 0  # The rows whose value occurs more than once.
    whole: bool = False
    low: float = np.nan
    high: float = np.nan
    naming: people.Naming | None = None

    @classmethod
    def of(cls, table: Table, name: str) -> "Profile":
        kind, rows = table.kinds[name], len(table)
        if kind == "number":
            profile = cls._of_numbers(table.numbers(name))
            is_phone = profile.whole and profile.low >= 1e6 and names.is_contact(name)
            return replace(profile, naming="person") if is_phone else profile
        if kind == "category" or (kind == "text" and _may_identify(table, name)):
            codes, levels = table.labels(name)
            counts = np.bincount(codes.astype(np.intp) + 1)[1:]
            present, repeated = int(counts.sum()), int(counts[counts > 1].sum())
            naming = people.naming(name, levels)
            return cls(kind, rows, present, len(counts), repeated, naming=naming)
        return cls(kind, rows, int(table.frame[name].count()))

    @classmethod
    def _of_numbers(cls, values: np.ndarray) -> "Profile":
        rows = len(values)
        if np.isnan(values.min()):
            values = values[~np.isnan(values)]
        if not len(values):
            return cls("empty", rows, 0)
        low, high, some = values.min(), values.max(), values[:: len(values) // 200 + 1]
        whole = bool((some == some.round()).all() and (values == values.round()).all())
        if whole and high - low <= 2 * rows:
            counts = np.bincount((values - low).astype(np.intp))
        elif whole or len(np.unique(some)) <= 2:
            counts = np.bincount(pd.factorize(values)[0])
        else:
            return cls("number", rows, len(values), None, 0, whole, low, high)
        distinct, repeated = int((counts > 0).sum()), int(counts[counts > 1].sum())
        return cls("number", rows, len(values), distinct, repeated, whole, low, high)

    @property
    def consecutive(self) -> bool:
        return self.whole and self.distinct == self.high - self.low + 1


def _may_identify(table: Table, name: str) -> bool:
    """Whether a column of mostly distinct text is worth the count of its repeats."""
    first = table.frame[name].head(people.SAMPLE).dropna().unique().tolist()
    return names.is_subject(name) or people.naming(name, first) is not None


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    kind: Literal["number", "category"]  # How it is read, if it is used.
    profile: Profile
    reason: str = ""
    doubt: str | None = None  # The kind of finding that its default role gives rise to.
    private: bool = False  # Its values point to individuals.
    twin: str | None = None  # The column that it is nested in, or that is nested in it.

    def left_out(self, doubt: str, reason: str) -> "Column":
        return replace(self, role="left_out", doubt=doubt, reason=reason)


def with_role(columns: dict[str, Column], *roles: Role) -> list[str]:
    return [name for name, column in columns.items() if column.role in roles]


def check_names(table: Table, wanted: list[str]) -> None:
    for name in wanted:
        if name not in table.kinds:
            close = [own for own in table.columns if fold_label(own) == fold_label(name)]
            close += difflib.get_close_matches(name, table.columns, n=1)
            hint = f"Did you mean {quoted(close[0])}?" if close else ""
            raise DataError(
                f"There is no column {quoted(name)}. "
                + (hint or f"The columns are {named(table.columns, 12)}.")
            )


_profiles: WeakKeyDictionary[Table, dict[str, Profile]] = WeakKeyDictionary()


def profiles(table: Table) -> dict[str, Profile]:
    """Computed once for a table, and dropped with it."""
    if table not in _profiles:
        found = each(partial(Profile.of, table), table.columns, len(table))
        _profiles[table] = dict(zip(table.columns, found, strict=True))
    return _profiles[table]


def assign_roles(table: Table, settings: Settings) -> dict[str, Column]:
    check_names(table, settings.columns())
    special: list[tuple[str | None, Role]] = [
        (settings.outcome, "outcome"),
        (None if settings.weights == AUTO else settings.weights, "weights"),
        (None if settings.groups == AUTO else settings.groups, "groups"),
    ]
    given = {name: role for name, role in special if name is not None}
    taken = [name for name, _ in special if name is not None] + list(settings.predictors or ())
    if twice := [name for name in given if taken.count(name) > 1]:
        raise DataError(
            f"{quoted(twice[0])} has two roles. A column can be the outcome, a predictor, the row "
            "count or the subject, but only one of them."
        )
    columns: dict[str, Column] = {}
    for (name, profile), header in zip(profiles(table).items(), table.header, strict=True):
        kind = _kind(name, profile, settings)
        doubt, reason = _doubt(
            name if header.strip() else "", profile, kind, name in settings.bands
        )
        private = doubt in ("identifier", "repeated_rows")
        role: Role = kind
        if name in given:
            role, doubt, reason = given[name], None, ""
            # An outcome headed "Name" is more often a species than a person: its cells decide.
            names_people = profile.naming and people.naming("", table.labels(name).levels)
            private = role == "groups" or bool(names_people)
        elif name in (settings.predictors or ()):
            doubt, reason = (doubt, reason) if doubt == "maybe_category" else (None, "")
        elif name == table.weight_column and settings.weights == AUTO:
            role, doubt, reason = _file_weight(profile)
        elif name == table.survey_weight:
            role, doubt, reason = "left_out", "survey_weights", "It is a survey weight."
        elif doubt not in (None, "maybe_category"):
            role = "left_out"
        elif settings.predictors is not None:
            role, doubt, reason = "left_out", None, "It was not chosen."
        if doubt == "maybe_category" and name in settings.numerical:
            doubt, reason = None, ""
        columns[name] = Column(name, role, kind, profile, reason, doubt, private)
    return columns | _subject(columns, settings)


def _file_weight(profile: Profile) -> tuple[Role, str | None, str]:
    if profile.whole and profile.low >= 0:
        return "weights", None, "The file is weighted by it."
    return "left_out", "survey_weights", "The file is weighted by it, but it holds no counts."


def _subject(columns: dict[str, Column], settings: Settings) -> dict[str, Column]:
    """Of the identifiers that repeat, one is the subject: a number before a name."""
    repeating = [column for column in columns.values() if column.doubt == "repeated_rows"]
    roles = {x.name: x.left_out("identifier", "It is an identifier.") for x in repeating}
    if repeating and settings.groups == AUTO:
        subject = min(repeating, key=lambda column: column.profile.naming is not None)
        roles[subject.name] = replace(subject, role="groups")
    return roles


def _kind(name: str, profile: Profile, settings: Settings) -> Literal["number", "category"]:
    if name in settings.bands or name in settings.categorical:
        return "category"
    if name in settings.numerical:
        return "number"
    if profile.kind != "number":
        return "category"
    if name != settings.outcome:
        return "category" if profile.whole and names.is_code(name) else "number"
    distinct = profile.distinct or profile.present
    few = profile.whole and distinct <= min(FEW_VALUES, profile.present / 2)
    return "category" if distinct <= 2 or few else "number"


def _doubt(name: str, profile: Profile, kind: str, banded: bool) -> tuple[str | None, str]:
    """What speaks against using a column as it is, if anything, and the reason to show."""
    distinct = profile.distinct or 0
    if not profile.present:
        return "mostly_missing", "It is empty."
    if profile.kind == "date":
        return "date", "It holds dates."
    enough = FEWEST_PEOPLE if profile.naming or names.is_identifier(name) else FEW_VALUES
    is_named_so = names.is_subject(name) and (profile.kind != "number" or profile.whole)
    if distinct >= enough and (is_named_so or profile.naming == "person"):
        if profile.repeated >= REPEATED_SHARE * profile.rows:
            return "repeated_rows", "It names the subject of several rows."
        return "identifier", "It is an identifier."
    if profile.naming:
        return "identifier", "It seems to name people."
    if profile.whole and distinct == profile.present > 2:
        measured = names.is_quantity(name) or 1500 < profile.low < profile.high < 2030
        counts_up = profile.consecutive and distinct >= 30 and not measured
        if counts_up or names.is_serial(name) or names.is_subject(name):
            return "identifier", "It only numbers the rows."
    own_text = profile.kind == "text" or (profile.kind == "category" and distinct == profile.rows)
    if own_text and kind == "category" and not banded:
        return "identifier", "Most rows have their own text, as in an identifier or a comment."
    if profile.present < profile.rows / 2:
        return "mostly_missing", f"It is {percent(1 - profile.present / profile.rows)} empty."
    if distinct == 1:
        return "constant", "It has one value only."
    if kind == "category" and not banded and distinct > min(MANY_LEVELS, max(20, profile.rows / 4)):
        return "many_levels", f"It has {distinct:,} levels, too many to learn from."
    if kind == "number" and profile.consecutive and 3 <= distinct <= FEW_VALUES:
        return "maybe_category", "Read as a number, though it could be a code."
    coded = kind == "category" and profile.whole and names.is_code(name)
    return None, "It is named like a code." if coded else ""


def exposed_identifiers(columns: dict[str, Column], settings: Settings) -> tuple[str, ...]:
    """The private columns whose values a model or its settings would spell out."""
    return tuple(
        name
        for name, own in columns.items()
        if own.private
        and (
            own.role in ("category", "outcome")
            or (own.role == "number" and (names.is_subject(name) or own.profile.naming))
            or name in (*settings.merge, *settings.reference)
        )
    )
