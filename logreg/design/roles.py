"""The part that each column plays, and why."""

import difflib
from dataclasses import dataclass, replace
from typing import Literal

from logreg.design import names, people, screening
from logreg.design.column_profile import ColumnProfile, profiles
from logreg.design.computed import prepared
from logreg.design.formulas import ancestors, relatives
from logreg.design.settings import AUTO, Settings, Survey
from logreg.errors import DataError
from logreg.messages import paragraph, say
from logreg.tables import Table, fold_label
from logreg.wording import named, percent, quoted, quoted_column

Role = Literal[
    "outcome", "number", "category", "left_out",
    "weights", "groups", "survey_weights", "strata", "clusters", "sets", "trials",
]  # fmt: skip
DESIGN_ROLES: tuple[Role, ...] = ("survey_weights", "strata", "clusters", "sets", "trials")

MANY_LEVELS = 100
FEW_VALUES = 10
FEWEST_PEOPLE = 5
REPEATED_SHARE = 0.1  # An identifier whose repeats hold this share of the rows is the subject.


@dataclass(frozen=True)
class ColumnRole:
    name: str
    role: Role
    kind: Literal["number", "category"]  # How it is read, if it is used.
    profile: ColumnProfile
    reason: str = ""
    doubt: str | None = None  # The kind of finding that its default role gives rise to.
    private: bool = False  # Its values point to individuals.
    twin: str | None = None  # The column that it is nested in, or that is nested in it.

    def left_out(self, doubt: str | None, reason: str) -> "ColumnRole":
        return replace(self, role="left_out", doubt=doubt, reason=reason)


Columns = dict[str, ColumnRole]


def with_role(columns: dict[str, ColumnRole], *roles: Role) -> list[str]:
    return [name for name, column in columns.items() if column.role in roles]


def check_names(table: Table, wanted: list[str]) -> None:
    for name in wanted:
        if name not in table.kinds:
            close = [other for other in table.columns if fold_label(other) == fold_label(name)]
            close += difflib.get_close_matches(name, table.columns, n=1)
            hint = (
                say("Did you mean {name}?", name=quoted(close[0]))
                if close
                else say("The columns are {names}.", names=named(table.columns, 12))
            )
            raise DataError(paragraph(say("There is no column {name}.", name=quoted(name)), hint))


def assign_roles(table: Table, settings: Settings) -> dict[str, ColumnRole]:
    table = prepared(table, settings)
    check_names(table, settings.columns())
    operations = {step.name: step.operation for step in settings.computed}
    given, chosen = _given_roles(settings), set(settings.named_columns())
    unanswered = {x.column for x in table.questions if x.kind == "possible_weight"}
    columns: dict[str, ColumnRole] = {}
    for (name, profile), header in zip(profiles(table).items(), table.header, strict=True):
        kind, banded = _kind(name, profile, settings, operations.get(name)), name in settings.bands
        heading = name if header.strip() else ""
        identifying = None if name in operations else _identifying(heading, profile, kind, banded)
        if not identifying and profile.could_name and name not in chosen:
            identifying = "identifier", say("Its labels could be people's names.")
        doubt, reason = identifying or _doubt(heading, profile, kind, banded)
        private = doubt in ("identifier", "repeated_rows")
        role: Role = kind
        if name in given:
            role, doubt, reason = given[name], None, ""
            # An outcome headed "Name" is more often a species than a person: its cells decide.
            names_people = profile.naming and people.naming("", table.labels(name).levels)
            private = role in ("groups", "clusters", "sets") or bool(names_people)
        elif name in (settings.predictors or ()):
            doubt, reason = (doubt, reason) if doubt == "maybe_category" else (None, "")
        elif name in (table.weight_column, table.survey_weight):
            role, doubt, reason = _table_weight(table, name, profile, settings)
        elif name in unanswered and not names.is_count(name):
            role, doubt, reason = "left_out", "survey_weights", say("It is named like a weight.")
        elif doubt not in (None, "maybe_category"):
            role = "left_out"
        elif settings.predictors is not None:
            role, doubt, reason = "left_out", None, say("It was not chosen.")
        if doubt == "maybe_category" and name in settings.numerical:
            doubt, reason = None, ""
        columns[name] = ColumnRole(name, role, kind, profile, reason, doubt, private)
    if settings.computed and settings.predictors is None:
        columns |= _giving_away(columns, settings)
        columns |= _replaced(columns, settings)
    if settings.trials:
        columns |= _restating(table, columns, settings)
        columns |= _arms(columns, settings)
    return columns | _subject(columns, settings)


def _given_roles(settings: Settings) -> dict[str, Role]:
    survey, predictors = settings.survey or Survey(), settings.predictors or ()
    special: list[tuple[str | None, Role]] = [
        (settings.outcome, "outcome"),
        (None if settings.weights == AUTO else settings.weights, "weights"),
        (None if settings.groups == AUTO else settings.groups, "groups"),
        (survey.weights, "survey_weights"),
        (None if survey.strata in predictors else survey.strata, "strata"),
        (survey.clusters, "clusters"),
        (settings.matched, "sets"),
        (settings.trials, "trials"),
    ]
    given = {name: role for name, role in special if name is not None}
    taken = [*(name for name, _ in special), *predictors]
    if twice := [name for name in given if taken.count(name) > 1]:
        raise DataError(
            say(
                "{column} has two roles. A column can be the outcome, a predictor or a part of "
                "the study's design, such as the row count or the subject, but only one of them.",
                column=quoted_column(twice[0]),
            )
        )
    return given


def _giving_away(columns: dict[str, ColumnRole], settings: Settings) -> dict[str, ColumnRole]:
    """The predictors that share a source with the outcome, which they would leak."""
    sources = ancestors(settings.computed, settings.outcome)
    related = relatives(settings.computed, settings.outcome)
    return {
        name: columns[name].left_out(
            None,
            say("The outcome is computed from it.")
            if name in sources
            else say("It is computed from the outcome, or from the same columns."),
        )
        for name in with_role(columns, "number", "category")
        if name in related
    }


def _replaced(columns: dict[str, ColumnRole], settings: Settings) -> dict[str, ColumnRole]:
    """The predictors that a computed one stands in for, unless the user has shaped them."""
    predictors = set(with_role(columns, "number", "category"))
    paired = [name for pair in settings.interactions for name in pair]
    replaceable = predictors - {*settings.bands, *settings.splines, *paired}
    return {
        name: columns[name].left_out(
            None, say("{column} is computed from it.", column=quoted_column(step.name))
        )
        for step in settings.computed
        if step.name in predictors
        for name in step.columns
        if name in replaceable
    }


def _restating(
    table: Table, columns: dict[str, ColumnRole], settings: Settings
) -> dict[str, ColumnRole]:
    """The predictors that are the events in another form. One that was chosen stays, in doubt."""
    assert settings.trials is not None
    events, trials = table.numbers(settings.outcome), table.numbers(settings.trials)
    reason = say("It follows from the events and the trials.")
    return {
        name: replace(columns[name], doubt="restates_events")
        if settings.predictors
        else columns[name].left_out("restates_events", reason)
        for name in with_role(columns, "number", "category")
        if columns[name].profile.kind == "number"
        and screening.restates(table.numbers(name), events, trials)
    }


def _arms(columns: dict[str, ColumnRole], settings: Settings) -> dict[str, ColumnRole]:
    """A few rows of trials are groups, as a trial's arms are, so their labels name no one.

    Such a column fits every row exactly, and so is a default predictor only if there is no other.
    """
    arms = {
        name: replace(x, private=False)
        for name, x in columns.items()
        if x.private
        and x.role in ("left_out", "category")
        and x.profile.kind != "number"
        and x.profile.rows <= FEW_VALUES
        and not (x.profile.naming or names.is_subject(name))
    }
    if arms and settings.predictors is None and not with_role(columns, "number", "category"):
        first = next(iter(arms))
        arms[first] = replace(arms[first], role="category", doubt=None, reason="")
    return arms


def _table_weight(
    table: Table, name: str, profile: ColumnProfile, settings: Settings
) -> tuple[Role, str | None, str]:
    """Of a column that the file, or an answer to its question, weights the rows by."""
    if settings.weights != AUTO or (settings.survey and settings.survey.weights):
        return "left_out", None, say("It is a weight, and is not in use.")
    if name == table.survey_weight:
        return "survey_weights", None, say("It was said to be a survey weight.")
    are_counts = profile.whole and settings.survey is None
    return "weights" if are_counts else "survey_weights", None, say("The file is weighted by it.")


def finds_subject(settings: Settings) -> bool:
    """Whether the subject is left to be found: a design's own clusters or sets come first."""
    has_clusters = settings.matched or (settings.survey and settings.survey.clusters)
    return settings.groups == AUTO and not has_clusters


def _subject(columns: dict[str, ColumnRole], settings: Settings) -> dict[str, ColumnRole]:
    """Of the identifiers that repeat, one is the subject: a number before a name."""
    repeating = [column for column in columns.values() if column.doubt == "repeated_rows"]
    roles = {x.name: x.left_out("identifier", say("It is an identifier.")) for x in repeating}
    if repeating and finds_subject(settings):
        subject = min(repeating, key=lambda column: column.profile.naming is not None)
        roles[subject.name] = replace(subject, role="groups")
    return roles


def outcome_kind(table: Table, settings: Settings) -> Literal["number", "category"]:
    """Of the prepared table."""
    name, operations = settings.outcome, {step.name: step.operation for step in settings.computed}
    return _kind(name, profiles(table)[name], settings, operations.get(name))


def _kind(
    name: str, profile: ColumnProfile, settings: Settings, operation: str | None
) -> Literal["number", "category"]:
    if name == settings.outcome and settings.trials:
        return "number"
    if name == settings.outcome and (settings.order or settings.matched):
        return "category"
    if name in settings.bands or name in settings.categorical:
        return "category"
    if name in settings.numerical:
        return "number"
    if profile.kind != "number" or operation == "month":
        return "category"
    if name != settings.outcome:
        return "category" if profile.whole and names.is_code(name) else "number"
    distinct = profile.distinct or profile.present
    few = profile.whole and distinct <= min(FEW_VALUES, profile.present / 2)
    return "category" if distinct <= 2 or few else "number"


def _identifying(
    name: str, profile: ColumnProfile, kind: str, banded: bool
) -> tuple[str, str] | None:
    """How a column of the file points to individuals, if it does, and the reason to show."""
    if not profile.present or profile.kind == "date":
        return None
    distinct = profile.distinct or 0
    enough = FEWEST_PEOPLE if profile.naming or names.is_identifier(name) else FEW_VALUES
    is_named_so = names.is_subject(name) and (profile.kind != "number" or profile.whole)
    if distinct >= enough and (is_named_so or profile.naming == "person"):
        if profile.repeated >= REPEATED_SHARE * profile.rows:
            return "repeated_rows", say("It names the subject of several {rows}.")
        return "identifier", say("It is an identifier.")
    if profile.naming:
        return "identifier", say("It seems to name people.")
    if profile.whole and distinct == profile.present > 2:
        measured = names.is_quantity(name) or 1500 < profile.low < profile.high < 2030
        counts_up = profile.consecutive and distinct >= 30 and not measured
        if counts_up or names.is_serial(name) or names.is_subject(name):
            return "identifier", say("It only numbers the {rows}.")
    free_text = profile.kind == "text" or (profile.kind == "category" and distinct == profile.rows)
    if free_text and kind == "category" and not banded:
        return "identifier", say(
            "Most {rows} have their own text, as in an identifier or a comment."
        )
    return None


def _doubt(name: str, profile: ColumnProfile, kind: str, banded: bool) -> tuple[str | None, str]:
    """What else speaks against using a column as it is, if anything, and the reason to show."""
    distinct = profile.distinct or 0
    if not profile.present:
        return "mostly_missing", say("It is empty.")
    if profile.kind == "date":
        return "date", say("It holds dates.")
    if profile.present < profile.rows / 2:
        share = percent(1 - profile.present / profile.rows)
        return "mostly_missing", say("It is {share} empty.", share=share)
    if distinct == 1:
        return "constant", say("It has one value only.")
    if kind == "category" and not banded and distinct > min(MANY_LEVELS, max(20, profile.rows / 4)):
        return "many_levels", say(
            "It has {count:,} levels, too many to learn from.", count=distinct
        )
    if kind == "number" and profile.consecutive and 3 <= distinct <= FEW_VALUES:
        return "maybe_category", say("Read as a number, though it could be a code.")
    coded = kind == "category" and profile.whole and names.is_code(name)
    return None, say("It is named like a code.") if coded else ""


def exposed_identifiers(columns: dict[str, ColumnRole], settings: Settings) -> tuple[str, ...]:
    """The private columns whose values a model or its settings would spell out."""
    return tuple(
        name
        for name, column in columns.items()
        if column.private
        and (
            column.role in ("category", "outcome")
            or (column.role == "number" and (names.is_subject(name) or column.profile.naming))
            or name in (*settings.merge, *settings.reference)
        )
    )
