"""`read_table` beside pandas, which has none of its checks or conversions to do."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import BESIDE, beside, best_time
from logreg.tables import read_table

CSV_ROWS = 1_000_000
SHEET_ROWS = 20_000
HEADER = BESIDE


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


def typed_frame(path: Path) -> pd.DataFrame:
    return read_table(path).frame


def run() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        clean, german, book = (Path(folder, name) for name in ("a.csv", "b.csv", "c.xlsx"))
        plain = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
        pyarrow.csv.write_csv(pa.table(customers(CSV_ROWS)), clean, plain)
        text = clean.read_text(encoding="utf-8").replace(",", ";").replace(".", ",")
        german.write_text(text, encoding="cp1252", newline="\r\n")
        customers(SHEET_ROWS).to_excel(book, index=False, engine="xlsxwriter")

        size, peer = f"{CSV_ROWS:,} × 14", "pandas.read_csv with pyarrow, clean file"
        theirs = best_time(partial(pd.read_csv, clean, engine="pyarrow"))
        for work, path in (("A clean CSV", clean), ("Windows-1252 with decimal commas", german)):
            yield beside(f"{work}, {size}", best_time(partial(typed_frame, path)), peer, theirs)
        ours = best_time(partial(typed_frame, book))
        theirs = best_time(partial(pd.read_excel, book, engine="calamine"))
        yield beside(
            f"A workbook, {SHEET_ROWS:,} × 14", ours, "pandas.read_excel with calamine", theirs
        )
