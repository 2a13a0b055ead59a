"""Which choices can be combined with the present ones. The others are not offered."""

from collections.abc import Callable, Mapping
from typing import Any

from logreg.design.study import Study
from logreg.errors import DataError
from logreg.ui.workspace import workspace


def allows(**changes: Any) -> bool:
    space = workspace()
    settings = space.loaded()[1].but(**changes)
    try:
        Study.of(space.columns(), settings).check_combination(settings)
    except DataError:
        return False
    return True


def offered(
    names: Mapping[str, str], current: str, changes: Callable[[str], Mapping[str, Any]]
) -> dict[str, str]:
    """The options whose changes are allowed; and the current one, so that it can be left."""
    return {key: name for key, name in names.items() if key == current or allows(**changes(key))}
