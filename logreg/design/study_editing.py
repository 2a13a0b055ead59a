"""Changes to the study's design and the outcome's order, which keep the other settings in step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from logreg.design import orders
from logreg.design.roles import Role, assign_roles
from logreg.design.settings import AUTO, Settings, Survey
from logreg.design.study import Study
from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import Table

SURVEY_PARTS = {"survey_weights": "weights", "strata": "strata", "clusters": "clusters"}


def conflict(table: Table, settings: Settings) -> str | None:
    """Why the roles, the design and the way of fitting cannot go together, if they cannot."""
    try:
        Study.of(assign_roles(table, settings), settings).check_combination(settings)
    except DataError as error:
        return str(error)
    return None


def checked(table: Table, settings: Settings) -> Settings:
    if cause := conflict(table, settings):
        raise DataError(cause)
    return settings


def changes(before: Settings, after: Settings) -> dict[str, Any]:
    """For `Settings.but`."""
    return {field: x for field, x in vars(after).items() if x != getattr(before, field)}


def with_design(table: Table, settings: Settings, role: Role, name: str | None) -> Settings:
    """With this column, or none, in one of `DESIGN_ROLES`. The column gives up its other role."""
    if name is not None:
        settings = released(settings, name)
    if role in SURVEY_PARTS:
        survey = replace(settings.survey or Survey(), **{SURVEY_PARTS[role]: name})
        file_weight = table.weight_column or table.survey_weight
        if role == "survey_weights" and name is None and file_weight and settings.weights == AUTO:
            settings = settings.but(weights=None)  # Or the file's weight would step in.
        if role == "clusters" and name is None and survey == (settings.survey or Survey()):
            settings = settings.but(groups=None)  # The subjects were the clusters.
        return settings.but(survey=survey)
    if role == "sets":
        return settings.but(matched=name, order=None)
    if name is None:
        return without_trials(settings)
    return (settings if settings.trials else _with_other_classes(settings)).but(trials=name)


def released(settings: Settings, name: str) -> Settings:
    """With a column that is neither a chosen predictor nor named in the design."""
    if name in (settings.predictors or ()):
        settings = settings.with_predictors(x for x in settings.predictors or () if x != name)
    if name == settings.trials:
        settings = without_trials(settings)
    parts = vars(settings.survey or Survey())
    return settings.but(
        survey={part: x for part, x in parts.items() if x != name},
        matched=None if settings.matched == name else settings.matched,
        weights=None if settings.weights == name else settings.weights,
        groups=AUTO if settings.groups == name else settings.groups,
        splines=[x for x in settings.splines if x != name],
        interactions=[pair for pair in settings.interactions if name not in pair],
    )


def without_trials(settings: Settings) -> Settings:
    if settings.trials is None:
        return settings
    return _with_other_classes(settings).but(trials=None, overdispersed=False)


def _with_other_classes(settings: Settings) -> Settings:
    """Without the choices that name or shape the outcome's classes."""
    rest: dict[str, Any] = {
        field: {name: x for name, x in getattr(settings, field).items() if name != settings.outcome}
        for field in ("reference", "bands", "merge")
    }
    return settings.but(event=None, order=None, **rest)


def with_order(table: Table, settings: Settings, order: Sequence[str] | None) -> Settings:
    """Of the prepared table. The rows of a class that the order leaves out are set aside."""
    name = settings.outcome
    reference = {x: level for x, level in settings.reference.items() if x != name}
    ordered = settings.but(order=order, off_scale=(), reference=reference, event=None)
    unplaced = orders.lacking(table, ordered) if order else []
    if unplaced and name in settings.bands:
        raise DataError(say("Give every band a place in the order."))
    return ordered.but(off_scale=unplaced)


def with_evident_order(table: Table, settings: Settings) -> Settings:
    """As the app presets it, unless the design or the way of fitting rules an order out."""
    if settings.order or not (order := orders.evident_order(table, settings)):
        return settings
    ordered = with_order(table, settings, order)
    return settings if conflict(table, ordered) else ordered


def is_order_declined(table: Table, settings: Settings) -> bool:
    return not settings.order and with_evident_order(table, settings) != settings


def _shaping(settings: Settings) -> list[object]:
    """The choices that decide which classes the outcome has."""
    name = settings.outcome
    steps = (x.get(name) for x in (settings.keep, settings.merge, settings.bands))
    return [*steps, name in settings.categorical, name in settings.numerical, settings.trials]


def with_order_in_step(table: Table, before: Settings, after: Settings) -> Settings:
    """After a change that gives the outcome other classes, an order that holds them, or none."""
    if before.outcome != after.outcome or _shaping(before) == _shaping(after):
        return after
    if len(orders.classes(table, after)) > 2:
        after = after.but(event=None)
    if after.order and not orders.lacking(table, after):
        return after
    if not after.order and is_order_declined(table, before):
        return after
    fresh = with_evident_order(table, after.but(order=None))
    old = [label for label in before.order or () if label in (fresh.order or ())]
    was_reversed = len(old) > 1 and old == [x for x in fresh.order or () if x in old][::-1]
    return fresh.but(order=fresh.order[::-1]) if fresh.order and was_reversed else fresh
