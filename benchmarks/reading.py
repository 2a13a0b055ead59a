"""Time `read_table` beside pandas. Run with `python benchmarks/reading.py`."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from logreg.tables import read_table

CSV_ROWS = 1_000_000
SHEET_ROWS = 20_000
REPEATS = 3


def customers(rows: int) -> pd.DataFrame:
    """14 columns: eight measurements, two counts, three categories and an outcome."""
    rng = np.random.default_rng(0)
    columns: dict[str, np.ndarray] = {f"x{i}": rng.normal(size=rows).round(4) for i in range(7)}
    columns["income"] = rng.lognormal(8, 0.5, rows).round(2)
    columns["age"] = rng.integers(18, 90, rows)
    columns["visits"] = rng.poisson(3, rows)
    columns["city"] = rng.choice(["Köln", "München", "Düsseldorf", "Berlin", "Gießen"], rows)
    columns["plan"] = rng.choice(["basic", "plus", "pro"], rows)
    columns["store"] = rng.choice([f"store {i}" for i in range(40)], rows)
    columns["left"] = rng.choice(["yes", "no"], rows)
    return pd.DataFrame(columns)


def best_times(*works: Callable[[], object]) -> list[float]:
    """The best time of each, taking turns so that a busy machine slows all alike."""
    times = np.empty((REPEATS, len(works)))
    for repeat, index in np.ndindex(times.shape):
        start = time.perf_counter()
        works[index]()
        times[repeat, index] = time.perf_counter() - start
    return times.min(axis=0).tolist()


def typed_frame(path: Path) -> pd.DataFrame:
    return read_table(path).frame


def run() -> list[tuple[str, float, str, float]]:
    """For each piece of work: its name, our seconds, the peer's name and its seconds."""
    with tempfile.TemporaryDirectory() as folder:
        clean, german, book = (Path(folder, name) for name in ("a.csv", "b.csv", "c.xlsx"))
        plain = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
        pyarrow.csv.write_csv(pa.table(customers(CSV_ROWS)), clean, plain)
        text = clean.read_text(encoding="utf-8").replace(",", ";").replace(".", ",")
        german.write_text(text, encoding="cp1252", newline="\r\n")
        customers(SHEET_ROWS).to_excel(book, index=False, engine="xlsxwriter")

        ours_clean, ours_german, pandas_clean = best_times(
            partial(typed_frame, clean),
            partial(typed_frame, german),
            partial(pd.read_csv, clean, engine="pyarrow"),
        )
        ours_book, pandas_book = best_times(
            partial(typed_frame, book), partial(pd.read_excel, book, engine="calamine")
        )
    size = f"{CSV_ROWS:,} × 14"
    peer = "pandas.read_csv (pyarrow), clean file"
    return [
        (f"Read a clean CSV, {size}", ours_clean, peer, pandas_clean),
        (f"Read a Windows-1252 CSV with decimal commas, {size}", ours_german, peer, pandas_clean),
        (
            f"Read a workbook, {SHEET_ROWS:,} × 14",
            ours_book,
            "pandas.read_excel (calamine)",
            pandas_book,
        ),
    ]


if __name__ == "__main__":
    for work, ours, peer_name, theirs in run():
        print(f"{work}: {ours:.2f} s, {ours / theirs:.1f} times {peer_name} ({theirs:.2f} s)")
