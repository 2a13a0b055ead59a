"""Taking settings from one table to another: a new version of it, or another reading."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from logreg.design.cases import TRIAL
from logreg.design.computed import prepared, steps_of, with_step
from logreg.design.orders import classes, lacking
from logreg.design.outcome_guess import guess_outcome
from logreg.design.row_rules import Keep
from logreg.design.scales import is_no_answer
from logreg.design.settings import Settings, Survey
from logreg.design.study_editing import conflict
from logreg.design.variables import MISSING, kept_rows, matching, read_labels
from logreg.errors import DataError
from logreg.messages import paragraph, say
from logreg.tables import Table
from logreg.wording import listed, named, quoted, quoted_column

# What people call each setting.
_WORDS = {
    "outcome": say("outcome"),
    "predictors": say("predictors"),
    "event": say("event"),
    "categorical": say("kind"),
    "numerical": say("kind"),
    "reference": say("reference level"),
    "weights": say("row count"),
    "groups": say("subject"),
    "keep": say("choice of rows"),
    "merge": say("merged levels"),
    "bands": say("bands"),
    "missing": say("treatment of missing values"),
    "splines": say("bends"),
    "interactions": say("interactions"),
    "l2": say("L2 penalty"),
    "solver": say("solver"),
    "descent": say("descent"),
    "threshold": say("threshold"),
    "drop_duplicates": say("treatment of repeated rows"),
    "labels": say("labels"),
    "row_words": say("word for a row"),
    "known_beforehand": say("columns known beforehand"),
    "computed": say("computed columns"),
    "order": say("order of the outcome"),
    "off_scale": say("order of the outcome"),
    "survey": say("survey design"),
    "matched": say("matched sets"),
    "trials": say("number of trials"),
    "overdispersed": say("allowance for overdispersion"),
    "test": say("test rows"),
    "goal": say("purpose"),
    "l1": say("L1 penalty"),
    "backward": say("backward selection"),
    "described": say("rows of Table 1"),
    "describe_by": say("groups of Table 1"),
    "describe_with": say("comparison in Table 1"),
    "steps": say("steps"),
    "exposure": say("exposure"),
    "adjust_first": say("first adjustment"),
    "subgroups": say("subgroups"),
    "title": say("title"),
    "author": say("author"),
    "note": say("note to the reader"),
}
_NEED_NUMBERS = ("numerical", "bands", "splines", "weights", "trials", "steps")


class Carried(NamedTuple):
    settings: Settings
    dropped: tuple[str, ...]  # A sentence for each choice that no longer applies.


def setting_name(field: str) -> str:
    return _WORDS.get(field, field)


def carry(settings: Settings, table: Table) -> Carried:
    """As much of the settings as applies to this table, and what does not."""
    settings, dropped = _computable(settings, table)
    from_file, table = table, prepared(table, settings)
    if settings.outcome not in table.columns:
        old, new = settings.outcome, guess_outcome(from_file)
        dropped.append(
            say(
                "There is no column {old}, so the outcome is now {new}.",
                old=quoted(old),
                new=quoted_column(new),
            )
        )
        settings = _without(settings, lambda _, name: name == new, spare=("keep", "merge"))[0]
        settings = settings.but(outcome=new, event=None, threshold=Settings(new).threshold)
        settings = settings.but(order=None, matched=None, trials=None)

    settings, lost = _without(settings, lambda _, name: name not in table.columns)
    dropped += [
        say(
            "There is no column {name}, so it is gone from the {choices}.",
            name=quoted(name),
            choices=listed(choices, 12),
        )
        for name, choices in lost.items()
    ]

    def lacks_numbers(field: str, name: str) -> bool:
        rule = settings.keep[name] if field == "keep" else None
        by_range = rule is not None and rule.levels is None and not rule.is_period
        is_weight = field == "survey" and name == (settings.survey or Survey()).weights
        needs_them = by_range or is_weight or field in _NEED_NUMBERS
        return needs_them and bool(np.isnan(table.numbers(name)).all())

    settings, lost = _without(settings, lacks_numbers)
    dropped += [
        say(
            "{column} holds no numbers, so it is gone from the {choices}.",
            column=quoted_column(name),
            choices=listed(choices, 12),
        )
        for name, choices in lost.items()
    ]
    for check in (_present_merges, _present_rows, _present_references, _whole_order, _one_design):
        settings, sentences = check(settings, table)
        dropped += sentences
    overdispersed = settings.overdispersed and settings.trials is not None
    return Carried(settings.but(overdispersed=overdispersed), tuple(dropped))


def _computable(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    steps, sentences = [], []
    for step in settings.computed:
        name = quoted(step.name)
        if step in steps_of(table):
            steps.append(step)
            continue
        if step.name in table.columns:
            sentences.append(
                say("The table has its own {name}, so that is not computed.", name=name)
            )
            continue
        try:
            table = with_step(table, step)
            steps.append(step)
        except DataError as error:
            sentences.append(paragraph(say("{name} is no longer computed.", name=name), str(error)))
    return settings.but(computed=steps), sentences


def without_column(settings: Settings, name: str) -> Settings:
    """Without every choice about a column that is not the outcome."""
    return _without(settings, lambda _, other: other == name)[0]


def _without(
    settings: Settings, unfit: Callable[[str, str], bool], spare: tuple[str, ...] = ()
) -> tuple[Settings, dict[str, list[str]]]:
    """Without each choice that names a column unfit for its field; and those choices, by column.

    `Settings.named_columns` tells which columns a choice names, so a new field needs nothing here.
    """
    blank, changes = Settings(settings.outcome), {}
    lost: dict[str, list[str]] = defaultdict(list)

    def unfit_names(field: str, choice: Any) -> list[str]:
        return [x for x in blank.but(**{field: choice}).named_columns()[1:] if unfit(field, x)]

    def fits(field: str, choice: Any) -> bool:
        names = unfit_names(field, choice)
        for name in names:
            lost[name] = list(dict.fromkeys([*lost[name], setting_name(field)]))
        return not names

    for field in (
        x.name for x in fields(settings) if x.name not in ("outcome", "computed", *spare)
    ):
        choice, default = getattr(settings, field), getattr(blank, field)
        if not unfit_names(field, choice):
            continue
        kept: Any = None
        if isinstance(choice, tuple):
            kept = [item for item in choice if fits(field, (item,))]
        elif isinstance(choice, Mapping):
            kept = {key: item for key, item in choice.items() if fits(field, {key: item})}
        elif isinstance(choice, Survey):
            kept = {part: x for part, x in vars(choice).items() if fits(field, {part: x})}
        elif fits(field, choice):
            kept = choice
        changes[field] = kept or default
    return settings.but(**changes), lost


def _absent(labels: tuple[str, ...], levels: tuple[str, ...]) -> list[str]:
    return [label for label, at in zip(labels, matching(labels, levels), strict=True) if at < 0]


def _present_merges(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    merges, sentences = {}, []
    for name, merge in settings.merge.items():
        levels = read_labels(table, name, settings.bands.get(name, ()), {}).levels
        if gone := _absent(tuple(merge), levels):
            sentences.append(
                say(
                    "{column} has no {levels} to merge.",
                    column=quoted_column(name),
                    levels=named(gone),
                )
            )
        merges[name] = {old: new for old, new in merge.items() if old not in gone}
    return settings.but(merge=merges), sentences


def _present_rows(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    keep, sentences = {}, []
    for name, rule in settings.keep.items():
        if not kept_rows(table, name, rule).any():
            sentences.append(
                say(
                    "There is no {row} where {condition}, so that step is gone.",
                    condition=rule.condition(name),
                )
            )
            continue
        keep[name] = rule
        if rule.levels and (gone := _absent(rule.levels, table.labels(name, rule.levels).levels)):
            sentences.append(
                say(
                    "{column} has no {levels} to keep.",
                    column=quoted_column(name),
                    levels=named(gone),
                )
            )
            keep[name] = Keep(tuple(level for level in rule.levels if level not in gone))
    return settings.but(keep=keep), sentences


def _present_references(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    def has(name: str, level: str) -> bool:
        if name == settings.outcome and settings.trials:
            return level in TRIAL
        cuts, merge = settings.bands.get(name, ()), settings.merge.get(name, {})
        return not _absent((level,), (MISSING, *read_labels(table, name, cuts, merge).levels))

    kept = {name: level for name, level in settings.reference.items() if has(name, level)}
    sentences = [
        say(
            "{column} has no {level}, so its reference level is the default.",
            column=quoted_column(name),
            level=quoted(level),
        )
        for name, level in settings.reference.items()
        if name not in kept
    ]
    if settings.event is not None and not has(settings.outcome, settings.event):
        outcome, event = quoted_column(settings.outcome), quoted(settings.event)
        sentences.append(
            say(
                "{outcome} has no {event}, so the event is the default.",
                outcome=outcome,
                event=event,
            )
        )
        settings = settings.but(event=None)
    return settings.but(reference=kept), sentences


def _whole_order(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    unplaced = lacking(table, settings) if settings.order else []
    if not settings.order or (classes(table, settings) and all(map(is_no_answer, unplaced))):
        return settings.but(off_scale=[*settings.off_scale, *unplaced]), []
    sentence = say(
        "The order of {outcome} does not hold all of its values, so it is gone.",
        outcome=quoted_column(settings.outcome),
    )
    return settings.but(order=None), [sentence]


def _one_design(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    """Without each part of the design that the rest rules out, as a file's own weights may."""
    sentences = []
    for field in ("trials", "matched", "survey"):
        if getattr(settings, field) and (cause := conflict(table, settings)):
            gone = say("So the choice of {setting} is gone.", setting=setting_name(field))
            sentences.append(paragraph(cause, gone))
            settings = settings.but(**{field: None})
    return settings, sentences


def new_names(old: Table, new: Table) -> dict[str, str]:
    """Each column's name in another reading of the same cells; nothing if they are other cells."""
    same_shape = len(old.columns) == len(new.columns) and old.found.sheet == new.found.sheet
    if same_shape and np.array_equal(old.row_numbers, new.row_numbers):
        return dict(zip(old.columns, new.columns, strict=True))
    return {}


def respelled(settings: Settings, old: Table, new: Table) -> Settings:
    """The settings in the spelling of another reading of the same cells, as by another encoding.

    Columns are matched by their place, and levels by the rows that hold them.
    """
    if not (names := new_names(old, new)):
        return settings
    from_file, names = set(names), {step.name: step.name for step in settings.computed} | names

    def levels(name: str, *labels: str) -> Iterator[str]:
        """What became of each label, the commonest first. A band or a merged level stays."""
        if name not in from_file:
            yield from labels
            return
        before, after = old.labels(name), new.labels(names[name])
        for label, at in zip(labels, matching(labels, before.levels), strict=True):
            codes = after.codes[(before.codes == at) & (after.codes >= 0)] if at >= 0 else []
            found = pd.Series(codes).value_counts().index
            yield from [after.levels[code] for code in found] or [label]

    def level(name: str, label: str) -> str:
        return (
            label if label in settings.merge.get(name, {}).values() else next(levels(name, label))
        )

    order = list(dict.fromkeys(level(settings.outcome, x) for x in settings.order or ()))
    by_level: dict[str, Any] = {
        "event": settings.event and level(settings.outcome, settings.event),
        "order": order if len(order) > 1 else None,
        "off_scale": [level(settings.outcome, x) for x in settings.off_scale],
        "survey": {part: names.get(x) for part, x in vars(settings.survey or Survey()).items()},
        "reference": {names[x]: level(x, label) for x, label in settings.reference.items()},
        "keep": {
            names[x]: Keep(tuple(levels(x, *rule.levels))) if rule.levels else rule
            for x, rule in settings.keep.items()
        },
        "merge": {
            names[x]: {new: target for label, target in merge.items() for new in levels(x, label)}
            for x, merge in settings.merge.items()
        },
    }
    if (test := settings.test) and test.column is not None:
        chosen = test.levels and tuple(levels(test.column, *test.levels))
        test = replace(test, column=names[test.column], levels=chosen)
    by_level["test"] = test
    by_column = {field: renamed(choice, names) for field, choice in settings.changes().items()}
    by_column.pop("computed", None)  # An operation may be spelled like a column.
    steps = [replace(step, columns=renamed(step.columns, names)) for step in settings.computed]
    return Settings(**by_column | by_level).but(computed=steps)


def renamed(value: Any, names: dict[str, str]) -> Any:
    """Plain values, with each of these names replaced wherever it stands."""
    if isinstance(value, Mapping):
        return {renamed(key, names): renamed(item, names) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value
