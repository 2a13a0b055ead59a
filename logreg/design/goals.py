"""Changes of purpose, and of the way to choose predictors, with the settings that must give way."""

from typing import Any

from logreg.design.settings import Settings

NO_SELECTION = {"l1": 0.0, "backward": False}


def for_goal(settings: Settings, goal: str) -> dict[str, Any]:
    """A model for prediction makes these choices itself. Explaining starts from complete rows."""
    if goal == settings.goal:
        return {}
    if goal == "explain":
        return {"goal": goal, "missing": "drop"}
    return {"goal": goal, "missing": "fill", "l2": 0.0, "solver": "newton", **NO_SELECTION}


def for_selection(**selection: Any) -> dict[str, Any]:
    """With `l1` or `backward`, or with neither."""
    return NO_SELECTION | ({"l2": 0.0, "solver": "newton", **selection} if selection else {})
