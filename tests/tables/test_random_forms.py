"""One table, written in random combinations of forms, always reads the same."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest
from tables.table_files import ods, saved, values, workbook

import logreg
from logreg.tables import read_table

ROWS = 90
SEEDS = range(150)


def clean_table():
    rng = np.random.default_rng(7)
    frame = pd.DataFrame(
        {
            "Alter": rng.integers(18, 80, ROWS).astype(float),
            "Einkünfte": rng.normal(1500, 1500, ROWS).round(2),
            "Größe": rng.uniform(0.1, 1.9, ROWS).round(3),
            "Stadt": rng.choice(["Köln", "München", "Halle, Saale"], ROWS),
            "Gekündigt": rng.choice(["ja", "nein"], ROWS),
        }
    )
    frame.loc[[0, 17, ROWS - 1], "Einkünfte"] = np.nan
    frame.loc[[5, 40], "Stadt"] = None
    return frame


CLEAN = clean_table()


def number_writer(rng, mark, places, styles):
    style = rng.choice(styles)
    group = rng.choice(["", "\u00a0", "'", "," if mark == "." else "."])
    marker = rng.choice(["", "NA", "?", ".", "-", "#N/A", "NULL"])

    def write(number):
        if np.isnan(number):
            return marker
        digits = f"{abs(number) * 100:,.1f}" if style == "{}%" else f"{abs(number):,.{places}f}"
        text = style.format(digits.translate({ord(","): group, ord("."): mark}))
        if number >= 0:
            return text
        return f"({text.strip()})" if style == " ${} " else f"-{text}"

    return write


def written_rows(rng, mark, typed):
    """The table's rows, with cells as people type them and clutter around them."""

    def number(places, styles):
        write = number_writer(rng, mark, places, styles)
        return lambda x: x if typed and not np.isnan(x) and rng.random() < 0.8 else write(x)

    def label(text):
        if pd.isna(text):
            return rng.choice(["", "n/a", "#N/A", "?"])
        return rng.choice([text.upper(), f" {text}", f"{text} "]) if rng.random() < 0.15 else text

    money = ["{}", " ${} ", "{} €"]
    writers = [number(0, ["{}"]), number(2, money), number(3, ["{}", "{}%"]), label, label]
    rows = [[w(cell) for w, cell in zip(writers, row, strict=True)] for row in CLEAN.to_numpy()]
    header = [rng.choice([name, f" {name} "]) for name in CLEAN.columns]
    if rng.random() < 0.3:
        rows.insert(rng.randrange(ROWS), rng.choice([[], [""] * 5, header]))
    total = ["Summe", writers[1](CLEAN["Einkünfte"].sum()), "", "", ""]
    above = rng.choice([[], [["Kündigungen, März"]], [["Stand", "2024-03-01"], ["Von", "Jo"], []]])
    below = rng.choice([[], [total], [[], total], [total, [], ["Quelle: eigene Daten"]], [[], []]])
    rows = [*above, header, *rows, *below]
    if rng.random() < 0.3:
        rows = [row + [""] * (6 - len(row)) for row in rows]
    return [["", *row] for row in rows] if rng.random() < 0.2 else rows


def written_file(seed):
    rng = random.Random(seed)
    form = rng.choice(["text"] * 4 + ["xlsx", "ods"])
    rows = written_rows(rng, rng.choice(".,"), typed=form != "text")
    if form != "text":
        rows = [[None if cell == "" else cell for cell in row] for row in rows]
        return ods(rows) if form == "ods" else saved(workbook(Data=rows))
    out = io.StringIO()
    separator, end = rng.choice(",;\t|"), rng.choice(["\n", "\r\n", "\r"])
    if rng.random() < 0.15:
        out.write(f"sep={separator}{end}")
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(out, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    return out.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_form_gives_the_same_values(seed):
    table = read_table(written_file(seed))
    assert table.columns == tuple(CLEAN.columns)
    for column in CLEAN:
        assert values(table, column) == [None if pd.isna(cell) else cell for cell in CLEAN[column]]


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_every_form_gives_the_same_coefficients(seed):
    expected = logreg.analyze(CLEAN, outcome="Gekündigt").coefficients
    table = read_table(written_file(seed))
    pd.testing.assert_frame_equal(logreg.analyze(table, outcome="Gekündigt").coefficients, expected)
