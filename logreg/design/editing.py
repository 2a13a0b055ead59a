"""Changes to the settings that keep the other settings consistent with them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from logreg.design.anonymity import lone_labels
from logreg.design.carrying import carry, without_column
from logreg.design.column_profile import profiles
from logreg.design.computed import prepared
from logreg.design.formulas import Computed, descendants, relatives
from logreg.design.inclusion import check_sources, column_roles
from logreg.design.orders import merged_order
from logreg.design.roles import DESIGN_ROLES, Columns, Role, assign_roles, check_names
from logreg.design.row_rules import Keep
from logreg.design.settings import AUTO, Settings, Survey
from logreg.design.study_editing import checked, released, with_design, without_trials
from logreg.design.variables import read_labels
from logreg.errors import DataError
from logreg.messages import level, say, spoken
from logreg.tables import Table, fold_label
from logreg.wording import listed, named_columns, quoted_column

Value = TypeVar("Value")

# The settings that describe the table, whichever column is the outcome.
_ABOUT_TABLE = (
    "keep",
    "merge",
    "computed",
    "drop_duplicates",
    "labels",
    "row_words",
    "known_beforehand",
    "steps",
    "author",
)


def _less(names: Iterable[str], name: str) -> list[str]:
    return [other for other in names if other != name]


def without(mapping: Mapping[str, Value], name: str) -> dict[str, Value]:
    return {key: value for key, value in mapping.items() if key != name}


def predictors(table: Table, settings: Settings) -> list[str]:
    """The columns that a model would really use."""
    roles = column_roles(table, settings)
    return [name for name, column in roles.items() if column.role in ("number", "category")]


def with_predictors(settings: Settings, columns: Columns, names: Iterable[str]) -> Settings:
    """With these predictors, and with the cluster that nesting chose among `columns`, if any."""
    chosen = settings.with_predictors(names)
    cluster = next((x.name for x in columns.values() if x.role == "groups" and x.twin), None)
    if cluster is None or chosen.groups != AUTO or cluster in (chosen.predictors or ()):
        return chosen
    if cluster in (*settings.keep, *settings.merge, *settings.reference):
        # A named subject is private, so no setting could name its levels. Nesting finds it again.
        return chosen.but(predictors=[*(chosen.predictors or ()), cluster])
    return chosen.but(groups=cluster)


def _about_table(settings: Settings) -> dict[str, Any]:
    return {field: getattr(settings, field) for field in _ABOUT_TABLE}


def with_outcome(
    table: Table, settings: Settings, name: str, earlier: Settings | None = None
) -> Settings:
    """A new question: the model's choices start afresh, and the table's preparation stays.

    So do the columns left out. With the `earlier` settings for this outcome, its choices return.
    """
    old = settings.outcome
    if name == old:
        return settings
    check_names(wider := prepared(table, settings), [name])
    design = released(settings, name)
    fresh = Settings(
        name,
        categorical=tuple(_less(settings.categorical, old)),
        numerical=tuple(_less(_less(settings.numerical, old), name)),
        weights=None if settings.weights == name else settings.weights,
        groups=AUTO if settings.groups == name else settings.groups,
        bands=without(settings.bands, old),
        survey=design.survey,
        matched=design.matched if profiles(wider)[name].distinct == 2 else None,
        goal=settings.goal,
        **_about_table(settings),
    )
    if earlier is not None:
        return carry(_resumed(earlier, fresh, (old, name)), table).settings
    if settings.predictors is None:
        return fresh
    leaking = relatives(settings.computed, name)
    staying = [x for x in settings.predictors if x not in leaking]
    joining = [old] if old in predictors(table, fresh) else []
    return fresh.but(predictors=[*staying, *joining] or None)


def _resumed(earlier: Settings, fresh: Settings, swapped: tuple[str, str]) -> Settings:
    """The earlier choices over today's preparation. The swapped columns are read as they were."""

    def pick(name: str) -> Settings:
        return earlier if name in swapped else fresh

    surveyed = earlier.survey.columns if earlier.survey else ()
    names = dict.fromkeys([*earlier.named_columns(), *fresh.named_columns()])
    resumed = earlier.but(
        **_about_table(fresh),
        weights=earlier.weights if earlier.weights in swapped else fresh.weights,
        groups=earlier.groups if earlier.groups in swapped else fresh.groups,
        survey=earlier.survey if set(swapped) & set(surveyed) else fresh.survey,
        bands={x: pick(x).bands[x] for x in names if x in pick(x).bands},
        categorical=[x for x in names if x in pick(x).categorical],
        numerical=[x for x in names if x in pick(x).numerical],
    )
    labelled = (*resumed.bands, *resumed.categorical)
    resumed = resumed.but(splines=[x for x in resumed.splines if x not in labelled])
    if resumed.predictors is None:
        return resumed
    survey = resumed.survey or Survey()
    special = [resumed.weights, resumed.groups, survey.weights, survey.clusters]
    special += [] if survey.strata in surveyed else [survey.strata]
    return resumed.with_predictors(x for x in resumed.predictors if x not in special)


def relevelled(settings: Settings, name: str, **changes: Any) -> Settings:
    """With changes that give a column other levels, and without what named the old ones."""
    event = None if name == settings.outcome else settings.event
    changed = settings.but(reference=without(settings.reference, name), event=event, **changes)
    if name in changed.bands or name in changed.categorical:
        return changed.but(splines=_less(changed.splines, name))
    return changed


def with_computed(table: Table, settings: Settings, step: Computed) -> Settings:
    """Among chosen predictors, the new column takes the place that it would have by default."""
    for earlier in settings.computed:
        if (earlier.operation, earlier.columns) == (step.operation, step.columns):
            raise DataError(
                say("That is already computed, as {column}.", column=quoted_column(earlier.name))
            )
    added = settings.but(computed=[*settings.computed, step])
    columns = assign_roles(table, added)
    check_sources(columns, added)
    if not columns[step.name].profile.present:
        raise DataError(
            say(
                "No {row} would get a value from {columns}. Choose other columns.",
                columns=named_columns(step.columns),
            )
        )
    if settings.predictors is None:
        return added
    defaults = predictors(table, added.but(predictors=None))
    if step.name not in defaults:
        return added
    staying = [x for x in settings.predictors if x not in step.columns or x in defaults]
    return added.with_predictors([*staying, step.name])


def without_computed(table: Table, settings: Settings, name: str) -> Settings:
    """Its bands and merges go with it. Among chosen predictors, its sources take its place."""
    column = quoted_column(name)
    if name == settings.outcome:
        raise DataError(
            say("{column} is the outcome. Choose another outcome first.", column=column)
        )
    if later := sorted(descendants(settings.computed, name) - {name}):
        raise DataError(
            say(
                "{column} is needed to compute {others}. Undo that first.",
                column=column,
                others=named_columns(later),
            )
        )
    if name in settings.keep:
        raise DataError(_undo_filter_first(settings.keep[name].condition(name)))
    (step,) = (x for x in settings.computed if x.name == name)
    rest = without_column(settings.but(computed=[x for x in settings.computed if x != step]), name)
    if name not in (settings.predictors or ()):
        return rest
    returning = [x for x in predictors(table, rest.but(predictors=None)) if x in step.columns]
    return rest.but(predictors=[*(rest.predictors or ()), *returning] or None)


def with_bands(settings: Settings, name: str, cuts: Iterable[float]) -> Settings:
    bands = {**settings.bands, name: tuple(cuts)}
    if name == settings.outcome:
        settings = (without_trials(settings) if bands[name] else settings).but(order=None)
    return relevelled(settings, name, bands=bands, merge=without(settings.merge, name))


def with_merge(settings: Settings, name: str, levels: Iterable[str], label: str) -> Settings:
    """`levels` may include the results of earlier merges."""
    chosen, earlier = set(levels), settings.merge.get(name, {})
    merge = {old: label if new in chosen else new for old, new in earlier.items()}
    merge |= {level: label for level in sorted(chosen) if level not in earlier.values()}
    merged = settings.but(merge={**settings.merge, name: merge})
    if name == settings.outcome and settings.order:
        merged = merged.but(order=merged_order(settings.order, dict.fromkeys(chosen, label)))
    return _following(merged, name, lambda level: label if level in chosen else level)


def merged_name(table: Table, settings: Settings, name: str, levels: Sequence[str]) -> str:
    """Their names, joined. Every shared file has it, so it spells out no lone label."""
    merge = settings.merge.get(name, {})
    lone = lone_labels(table, settings, name, levels) - {*merge.values()}
    parts = [level(name, code) for code in levels if code not in lone]
    stem = label = spoken(listed([*parts, *([say("other")] if lone else [])], len(levels), "or"))
    taken = read_labels(prepared(table, settings), name, settings.bands.get(name, ()), merge).levels
    others, copy = {fold_label(x) for x in taken if x not in levels}, 1
    while fold_label(label) in others:
        label = f"{stem} ({(copy := copy + 1)})"
    return label


def without_merge(settings: Settings, name: str, label: str) -> Settings:
    rest = {old: new for old, new in settings.merge[name].items() if new != label}
    parted = settings.but(merge={**settings.merge, name: rest})
    if name == settings.outcome:  # With more classes again, there may be no single event.
        parted = parted.but(event=None)
    return _following(parted, name, lambda level: None if level == label else level)


def with_keep(settings: Settings, name: str, rule: Keep) -> Settings:
    """Of the rows kept so far, those that also pass `rule`."""
    earlier = settings.keep.get(name)
    both = rule if earlier is None else _narrowed(name, earlier, rule)
    if _is_empty(both):
        raise DataError(say("The lower end of the range is above the upper end. Swap them."))
    narrowed = settings.but(keep={**settings.keep, name: both})
    if name in settings.bands:  # The band that was its reference level may now be empty.
        return relevelled(narrowed, name)
    if both.levels is None:
        return narrowed
    left = [settings.merge.get(name, {}).get(level, level) for level in both.levels]
    return _following(narrowed, name, lambda level: level if level in left else None)


def without_keep(settings: Settings, name: str) -> Settings:
    return settings.but(keep=without(settings.keep, name))


def _narrowed(name: str, earlier: Keep, rule: Keep) -> Keep:
    condition = earlier.condition(name)
    if (earlier.levels is None) != (rule.levels is None) or earlier.is_period != rule.is_period:
        raise DataError(_undo_filter_first(condition))

    def tighter(choose: Callable[..., Any], end: str) -> Any:
        ends = (getattr(earlier, end), getattr(rule, end))
        return choose((x for x in ends if x is not None), default=None)

    both = Keep(
        rule.levels and tuple(x for x in rule.levels if x in (earlier.levels or ())),
        tighter(max, "low"),
        tighter(min, "high"),
        tighter(max, "since"),
        tighter(min, "until"),
    )
    if _is_empty(both) or both == earlier:
        raise DataError(
            say(
                "Only {rows} where {condition} are kept, and a second step can only keep some of "
                "those. Undo the first step to choose other {rows}.",
                condition=condition,
            )
        )
    return both


def _undo_filter_first(condition: str) -> str:
    return say("Only {rows} where {condition} are kept. Undo that step first.", condition=condition)


def _is_empty(rule: Keep) -> bool:
    if rule.since and rule.until:
        return rule.since > rule.until
    if rule.low is not None and rule.high is not None:
        return rule.low > rule.high
    return rule.levels == ()


def _following(settings: Settings, name: str, becomes: Callable[[str], str | None]) -> Settings:
    """With a column's reference level, and its event, as what they become. None is the default."""
    reference = without(settings.reference, name)
    if name in settings.reference and (level := becomes(settings.reference[name])):
        reference[name] = level
    chosen = name == settings.outcome and settings.event is not None
    event = becomes(str(settings.event)) if chosen else settings.event
    return settings.but(reference=reference, event=event)


def with_kind(settings: Settings, name: str, kind: str) -> Settings:
    """Read a column as a "number" or as a "category"."""
    categorical, numerical = _less(settings.categorical, name), _less(settings.numerical, name)
    (numerical if kind == "number" else categorical).append(name)
    changed = relevelled(settings, name, categorical=categorical, numerical=numerical)
    if name == settings.outcome:
        changed = changed.but(matched=None) if kind == "number" else without_trials(changed)
    return with_bands(changed, name, ()) if kind == "number" else changed


def with_role(table: Table, settings: Settings, name: str, role: Role) -> Settings:
    if role == "outcome":
        return with_outcome(table, settings, name)
    if name == settings.outcome:
        raise DataError(say("A model needs an outcome. Make another column the outcome first."))
    columns = column_roles(table, settings)
    column, chosen = columns[name], _less(predictors(table, settings), name)
    if role in DESIGN_ROLES:
        return checked(table, with_design(table, settings, role, name))
    if column.role in DESIGN_ROLES:
        settings = with_design(table, settings, column.role, None)
    elif column.role in ("weights", "groups"):
        settings = settings.but(**{column.role: None})
    if role in ("weights", "groups"):
        settings = checked(table, released(settings, name).but(**{role: name}))
    elif role != "left_out":
        chosen.append(name)
        settings = settings if role == column.kind else with_kind(settings, name, role)
    return with_predictors(settings, columns, chosen)


def with_event(settings: Settings, label: str) -> Settings:
    """Model the other of two classes. The threshold is mirrored, to divide the rows as before."""
    reference = without(settings.reference, settings.outcome)
    mirrored = float(1 - Decimal(repr(settings.threshold)))  # 1 − 0.7 is not 0.3 in binary.
    return settings.but(event=label, reference=reference, threshold=mirrored)
