"""Changes to the settings that keep the other settings consistent with them."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from logreg.design.roles import Role, assign_roles
from logreg.design.settings import AUTO, Settings
from logreg.errors import DataError
from logreg.tables import Table

Value = TypeVar("Value")


def _less(names: Iterable[str], name: str) -> list[str]:
    return [own for own in names if own != name]


def without(mapping: Mapping[str, Value], name: str) -> dict[str, Value]:
    return {key: value for key, value in mapping.items() if key != name}


def predictors(table: Table, settings: Settings) -> list[str]:
    roles = assign_roles(table, settings)
    return [name for name, own in roles.items() if own.role in ("number", "category")]


def with_outcome(settings: Settings, name: str) -> Settings:
    """A new question: the model's choices start afresh, and the table's preparation stays."""
    old = settings.outcome
    if name == old:
        return settings
    return Settings(
        name,
        categorical=tuple(_less(settings.categorical, old)),
        numerical=tuple(_less(_less(settings.numerical, old), name)),
        weights=None if settings.weights == name else settings.weights,
        groups=AUTO if settings.groups == name else settings.groups,
        keep=settings.keep,
        merge=settings.merge,
        bands=without(settings.bands, old),
    )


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
    return relevelled(settings, name, merge={**settings.merge, name: merge})


def with_kind(settings: Settings, name: str, kind: str) -> Settings:
    """Read a column as a "number" or as a "category"."""
    categorical, numerical = _less(settings.categorical, name), _less(settings.numerical, name)
    (numerical if kind == "number" else categorical).append(name)
    changed = relevelled(settings, name, categorical=categorical, numerical=numerical)
    return with_bands(changed, name, ()) if kind == "number" else changed


def with_role(table: Table, settings: Settings, name: str, role: Role) -> Settings:
    if role == "outcome":
        return with_outcome(settings, name)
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
    reference = without(settings.reference, settings.outcome)
    return settings.but(event=label, reference=reference, threshold=0.5)
