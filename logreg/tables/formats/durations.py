"""Durations and times of day as hours. The unit is fixed, so that every file gives the same."""

import datetime

import numpy as np
import pyarrow as pa

from logreg.tables.records import Grid, Note

UNIT = "hours"
NOTE = Note("durations", "Durations and times of day were read as numbers of hours.")


def seconds_of(cell: object) -> float | None:
    if isinstance(cell, datetime.time):
        return cell.hour * 3600 + cell.minute * 60 + cell.second + cell.microsecond / 1e6
    return cell.total_seconds() if isinstance(cell, datetime.timedelta) else None


def clock(seconds: float) -> str:
    """25:00:00, as a spreadsheet shows it."""
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    digits = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:06.3f}"
    return "-" * (seconds < 0) + digits.removesuffix(".000")


def set_hours(grid: Grid, position: int, seconds: np.ndarray) -> None:
    grid.columns[position] = pa.array(seconds / 3600, from_pandas=True)
    grid.shown[position] = pa.array(
        [clock(value) if np.isfinite(value) else None for value in seconds.tolist()], pa.string()
    )
    grid.units[position] = UNIT
    if NOTE not in grid.notes:
        grid.notes.append(NOTE)
