"""Durations and times of day as hours. The unit is fixed, so that every file gives the same."""

import datetime

import numpy as np
import pyarrow as pa

from logreg.messages import say
from logreg.tables.records import CellGrid, Note

_TICKS_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
UNIT = "hours"
NOTE = Note("durations", say("Durations and times of day were read as numbers of hours."))


def seconds_of(cell: object) -> float | None:
    if isinstance(cell, datetime.time):
        return cell.hour * 3600 + cell.minute * 60 + cell.second + cell.microsecond / 1e6
    return cell.total_seconds() if isinstance(cell, datetime.timedelta) else None


def seconds_in(cells: pa.Array) -> np.ndarray | None:
    """The seconds in an array of durations or times; None for any other array."""
    if not (pa.types.is_duration(cells.type) or pa.types.is_time(cells.type)):
        return None
    ticks = cells.cast(pa.int32() if cells.type.bit_width == 32 else pa.int64())
    return np.asarray(ticks, float) / _TICKS_PER_SECOND[cells.type.unit]


def clock(seconds: float) -> str:
    """25:00:00, as a spreadsheet shows it."""
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    digits = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:06.3f}"
    return ("-" if seconds < 0 else "") + digits.removesuffix(".000")


def set_hours(grid: CellGrid, position: int, seconds: np.ndarray) -> None:
    grid.columns[position] = pa.array(seconds / 3600, from_pandas=True)
    grid.shown[position] = pa.array(
        [clock(value) if np.isfinite(value) else None for value in seconds.tolist()], pa.string()
    )
    grid.units[position] = UNIT
    if NOTE not in grid.notes:
        grid.notes.append(NOTE)
