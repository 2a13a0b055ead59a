"""Changes to the settings that keep the other settings consistent with them."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from logreg.design.carrying import carry
from logreg.design.roles import Role, assign_roles, check_names
from logreg.design.settings import AUTO, Keep, Settings
from logreg.errors import DataError
from logreg.tables import Table
from logreg.wording import quoted

Value = TypeVar("Value")


def _less(names: Iterable[str], name: str) -> list[str]:
    return [own for own in names if own != name]


def without(mapping: Mapping[str, Value], name: str) -> dict[str, Value]:
    return {key: value for key, value in mapping.items() if key != name}


def predictors(table: Table, settings: Settings) -> list[str]:
    roles = assign_roles(table, settings)
    return [name for name, own in roles.items() if own.role in ("number", "category")]


def with_outcome(
    table: Table, settings: Settings, name: str, earlier: Settings | None = None
) -> Settings:
    """A new question: the model's choices start afresh, and the table's preparation stays.

    So do the columns left out. With the `earlier` settings for this outcome, its choices return.
    """
    old = settings.outcome
    if name == old:
        return settings
    check_names(table, [name])
    fresh = Settings(
        name,
        categorical=tuple(_less(settings.categorical, old)),
        numerical=tuple(_less(_less(settings.numerical, old), name)),
        weights=None if settings.weights == name else settings.weights,
        groups=AUTO if settings.groups == name else settings.groups,
        keep=settings.keep,
        merge=settings.merge,
        bands=without(settings.bands, old),
    )
    if earlier is not None:
        return carry(_resumed(earlier, fresh, (old, name)), table).settings
    if settings.predictors is None:
        return fresh
    joining = [old] if old in predictors(table, fresh) else []
    return fresh.but(predictors=[*_less(settings.predictors, name), *joining] or None)


def _resumed(earlier: Settings, fresh: Settings, swapped: tuple[str, str]) -> Settings:
    """The earlier choices over today's preparation. The swapped columns are read as they were."""

    def pick(name: str) -> Settings:
        return earlier if name in swapped else fresh

    names = dict.fromkeys([*earlier.columns(), *fresh.columns()])
    resumed = earlier.but(
        keep=fresh.keep,
        merge=fresh.merge,
        weights=earlier.weights if earlier.weights in swapped else fresh.weights,
        groups=earlier.groups if earlier.groups in swapped else fresh.groups,
        bands={x: pick(x).bands[x] for x in names if x in pick(x).bands},
        categorical=[x for x in names if x in pick(x).categorical],
        numerical=[x for x in names if x in pick(x).numerical],
    )
    labelled = (*resumed.bands, *resumed.categorical)
    resumed = resumed.but(splines=[x for x in resumed.splines if x not in labelled])
    if resumed.predictors is None:
        return resumed
    special = (resumed.weights, resumed.groups)
    return resumed.with_predictors(x for x in resumed.predictors if x not in special)


def relevelled(settings: Settings, name: str, **changes: Any) -> Settings:
    """With changes that give a column other levels, and without what named the old ones."""
    event = None if name == settings.outcome else settings.event
    changed = settings.but(reference=without(settings.reference, name), event=event, **changes)
    if name in changed.bands or name in changed.categorical:
        return changed.but(splines=_less(changed.splines, name))
    return changed


def with_bands(settings: Settings, name: str, cuts: Iterable[float]) -> Settings:
    bands = {**settings.bands, name: tuple(cuts)}
    return relevelled(settings, name, bands=bands, merge=without(settings.merge, name))


def with_merge(settings: Settings, name: str, levels: Iterable[str], label: str) -> Settings:
    """`levels` may include the results of earlier merges."""
    chosen, earlier = set(levels), settings.merge.get(name, {})
    merge = {old: label if new in chosen else new for old, new in earlier.items()}
    merge |= {level: label for level in sorted(chosen) if level not in earlier.values()}
    merged = settings.but(merge={**settings.merge, name: merge})
    return _following(merged, name, lambda level: label if level in chosen else level)


def without_merge(settings: Settings, name: str, label: str) -> Settings:
    rest = {old: new for old, new in settings.merge[name].items() if new != label}
    parted = settings.but(merge={**settings.merge, name: rest})
    if name == settings.outcome:  # With more classes again, there may be no single event.
        parted = parted.but(event=None)
    return _following(parted, name, lambda level: None if level == label else level)


def with_keep(settings: Settings, name: str, rule: Keep) -> Settings:
    """Of the rows kept so far, those that also pass `rule`."""
    earlier = settings.keep.get(name, Keep())
    if earlier != Keep() and (earlier.levels is None) != (rule.levels is None):
        raise DataError(f"Only rows where {quoted(name)} {earlier} are kept. Undo that step first.")
    if rule.levels is not None:
        both = Keep(tuple(x for x in rule.levels if x in (earlier.levels or rule.levels)))
    else:
        lows, highs = (earlier.low, rule.low), (earlier.high, rule.high)
        both = Keep(
            low=max((x for x in lows if x is not None), default=None),
            high=min((x for x in highs if x is not None), default=None),
        )
    crossed = both.low is not None and both.high is not None and both.low > both.high
    if earlier != Keep() and (crossed or both.levels == () or both == earlier):
        raise DataError(
            f"Only rows where {quoted(name)} {earlier} are kept, and a second step can only keep "
            "some of those. Undo the first step to choose other rows."
        )
    if crossed:
        raise DataError("The lower end of the range is above the upper end. Swap them.")
    narrowed = settings.but(keep={**settings.keep, name: both})
    if name in settings.bands:  # The band that was its reference level may now be empty.
        return relevelled(narrowed, name)
    if both.levels is None:
        return narrowed
    left = [settings.merge.get(name, {}).get(level, level) for level in both.levels]
    return _following(narrowed, name, lambda level: level if level in left else None)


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
    return with_bands(changed, name, ()) if kind == "number" else changed


def with_role(table: Table, settings: Settings, name: str, role: Role) -> Settings:
    if role == "outcome":
        return with_outcome(table, settings, name)
    if name == settings.outcome:
        raise DataError("A model needs an outcome. Make another column the outcome first.")
    column, chosen = assign_roles(table, settings)[name], _less(predictors(table, settings), name)
    if column.role in ("weights", "groups"):
        settings = settings.but(**{column.role: None})
    if role in ("weights", "groups"):
        settings = settings.but(**{role: name})
    elif role != "left_out":
        chosen.append(name)
        settings = settings if role == column.kind else with_kind(settings, name, role)
    return settings.with_predictors(chosen)


def with_event(settings: Settings, label: str) -> Settings:
    """Model the other of two classes. The threshold is mirrored, to divide the rows as before."""
    reference = without(settings.reference, settings.outcome)
    mirrored = float(1 - Decimal(repr(settings.threshold)))  # 1 − 0.7 is not 0.3 in binary.
    return settings.but(event=label, reference=reference, threshold=mirrored)
