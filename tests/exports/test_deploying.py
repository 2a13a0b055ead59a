"""The SQL and the scoring workbook, run by the real programs, against `Model.predict`."""

import datetime as dt
import io
import re
import sqlite3
import zipfile
from dataclasses import replace
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from engines import figures, in_libreoffice, in_sqlite, postgresql
from public import public

import logreg
from logreg.analysis.portable.sql import model_sql
from logreg.cli import main
from logreg.design.encoding import Encoding
from logreg.design.formulas import OPERATIONS
from logreg.report.exports import scoring_workbook

ROWS = 400
NAMES = ["a\"b'c`d", "=1+1", "x*?", "Größe \\n 😀", "select", "{row} {0} %s"]
LABELS = [
    *("O'Neil", 'say "x"', "back\\slash\\", "=SUM(A1)", "+cmd", "@at", "a*", "a?", "ab", "~*"),
    *(
        "two\nlines",
        "two  spaces",
        "two spaces",
        "École",
        "北京",
        "'); DROP TABLE t; --",
        "<r>x</r>",
    ),
]


def drawn(random, signal):
    return np.where(signal + random.logistic(size=len(signal)) > 0, "yes", "no")


def varied(frame, **changes):
    """The first row once for each of these cells."""
    rows = [{**frame.iloc[0], name: cell} for name, cells in changes.items() for cell in cells]
    return pd.concat([frame.head(25), pd.DataFrame(rows)], ignore_index=True)


def hostile(**choices):
    random = np.random.default_rng(0)
    bent, gappy, banded = random.normal(size=(3, ROWS))
    columns = [
        (50 + 10 * bent).round(),
        np.where(random.random(ROWS) < 0.2, np.nan, gappy.round(3)),
        banded.round(2),
        random.choice(LABELS, ROWS),
        random.choice(["a", "A"], ROWS),
        random.choice(["north", "south", "east", None], ROWS),
    ]
    frame = pd.DataFrame(dict(zip(NAMES, columns, strict=True)))
    signal = bent + bent**2 / 2 + gappy
    frame["y"] = drawn(random, signal)
    frame["grade"] = np.array(["=low", "mid*", "high", "top"])[
        np.digitize(signal + random.logistic(size=ROWS), [-1, 0.5, 2])
    ]
    frame["amount"] = signal
    a, b, c, d, e, f = NAMES
    settings = {
        "splines": [a],
        "bands": {c: [-0.5, 0.3]},
        "merge": {f: {"east": "north"}},
        "interactions": [(b, f), (c, e), (e, b)],
    }
    model = logreg.analyze(frame, predictors=NAMES, **settings | choices).model
    complete = frame.dropna().iloc[:1]
    changes = {
        a: [-1e4, 1e4, 1e60, 1e-60, 0, None],
        b: [None, 1e4, -1e4],
        c: [-0.5, 0.3, 0.2999, None],
        d: [*LABELS, " AB ", "ÉCOLE", "école", "a", "a**", "*", "?", "%", "two   spaces", "", None],
        e: ["a", "A", "b"],
        f: ["EAST", "west", "n/a", "#N/A", " ", None],
    }
    return model, varied(pd.concat([complete, frame])[NAMES], **changes)


def open_ended():
    """With limits, a level for all other labels, and a number that both bends and interacts."""
    model, rows = hostile(outcome="y", missing="fill", splines=[], interactions=[NAMES[:2]])
    a, _, _, d, _, f = NAMES
    changes = {a: {"limits": (35, 70)}, d: {"other": "ab"}, f: {"other": "south"}}
    variables = {x: replace(old, **changes.get(x, {})) for x, old in model.variables.items()}
    encoding = Encoding.from_plain(model.encoding.to_plain(), variables)
    return replace(model, estimates=replace(model.estimates, encoding=encoding)), rows


def computed(missing):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({x: random.integers(1, 9, ROWS) / 10 for x in "pqr"})
    frame["age"] = np.where(np.arange(ROWS) % 20 == 19, 999, random.integers(20, 80, ROWS))
    frame["start"] = pd.Timestamp("2019-01-01") + pd.to_timedelta(
        random.integers(0, 900, ROWS), "D"
    )
    frame["end"] = frame["start"] + pd.to_timedelta(random.integers(0, 9000, ROWS), "h")
    frame.loc[30:50, "q"] = np.nan
    steps = {
        "log": ["age"],
        "log1p": ["r"],
        "difference": ["p", "q"],
        "sum": ["p", "r"],
        "ratio": ["age", "of sum"],
        "mean": ["p", "q", "r"],
        "days": ["start", "end"],
        "year": ["start"],
        "month": ["end"],
    }
    assert steps.keys() == OPERATIONS.keys()
    model = logreg.analyze(
        frame.assign(y=drawn(random, frame["p"])),
        "y",
        ["age", *(f"of {x}" for x in steps)],
        computed=[{"name": f"of {x}", "operation": x, "columns": y} for x, y in steps.items()],
        bands={"of difference": [0.2]},
        categorical=["of year", "of month"],
        missing=missing,
    ).model
    frame.loc[0, ["p", "q", "r"]] = 0.3, 0.1, 0.5
    dates = [None, pd.Timestamp("2031-12-31 23:59")]
    changes = {"age": [999, 0, -1, None], "r": [-0.3, -1, None], "q": [None], "start": dates}
    return model, varied(frame, **changes)


def coded():
    """Codes, truth values, shares, and the spellings of a file that people typed."""
    random = np.random.default_rng(2)
    frame = pd.DataFrame(
        {
            "ward": random.choice([1, 2, 10], ROWS),
            "member": random.random(ROWS) < 0.5,
            "smoker": random.choice(["yes", "no", "Y", "N", "n/a"], ROWS),
            "share": random.choice(["10%", "25%", "40%", "55%", "70%", "35"], ROWS),
            "y": drawn(random, np.zeros(ROWS)),
        }
    )
    table = logreg.read_table(io.BytesIO(frame.to_csv(index=False).encode()))
    model = logreg.analyze(table, "y", list(frame)[:4], categorical=["ward"], missing="fill").model
    assert model.variables["share"].reading.percent_from
    rows = frame.drop(columns="y").assign(share=0.25)
    changes = {"ward": [2.0, 3, 2.5], "smoker": ["y", "TRUE", "maybe"], "share": [35, 0.35]}
    return model, varied(rows, **changes)


def real(frame, outcome, predictors=None, **choices):
    model = logreg.analyze(frame, outcome, predictors, **choices).model
    return model, frame.sample(50, random_state=0).reset_index(drop=True)


def sample(name):
    return pd.read_csv(files("logreg") / "samples" / name)


CASES = {
    "two classes": lambda: hostile(outcome="y", missing="fill"),
    "complete rows": lambda: hostile(outcome="y"),
    "several": lambda: hostile(outcome="grade", missing="fill", l2=1),
    "ordered": lambda: hostile(outcome="grade", order=["=low", "mid*", "high", "top"]),
    "number": lambda: hostile(outcome="amount", missing="fill"),
    "open-ended": open_ended,
    "computed": lambda: computed("drop"),
    "computed, filled": lambda: computed("fill"),
    "coded": coded,
    "titanic": lambda: real(sample("titanic.csv"), "survived", splines=["age"]),
    "chile": lambda: real(public("carData", "Chile"), "vote", missing="fill"),
}


@cache
def case(name):
    """The model, its new rows, and what it predicts of them."""
    model, rows = CASES[name]()
    scored = model.predict(rows)
    assert scored["predicted"].notna().sum() > 10
    return model, rows, scored


def check_sql(name, dialect, run):
    model, rows, scored = case(name)
    for level in model.classes if len(model.classes) > 2 else [None]:
        wanted = f"probability_{level or model.classes[1]}" if model.classes else "predicted"
        found = run(model_sql(model, dialect, level), rows)
        np.testing.assert_allclose(found, scored[wanted], rtol=1e-9, atol=1e-100)


@pytest.fixture(scope="module")
def in_postgresql():
    with postgresql() as run:
        yield run


@pytest.mark.parametrize("name", CASES)
def test_sqlite_agrees_with_predict(name):
    check_sql(name, "sqlite", in_sqlite)


def test_postgresql_agrees_with_predict(in_postgresql):
    for name in CASES:
        check_sql(name, "postgresql", in_postgresql)

    model, rows, _ = case("computed, filled")
    rows = rows.head(19)
    expression, expected = model_sql(model, "postgresql"), model.predict(rows)["probability_yes"]
    types = {"age": "smallint", "p": "real", "q": "numeric", "r": "text", "start": "date"}
    found = in_postgresql(expression, rows.astype({"age": int}), **types)
    np.testing.assert_allclose(found, expected, rtol=1e-9)
    odd, expected = as_text()
    np.testing.assert_allclose(in_postgresql(expression, odd), expected, rtol=1e-9)


def as_text():
    """Rows whose text is a number, a gap or no score, and their chances."""
    model, rows, _ = case("computed, filled")
    read = ["41", " 41.0 ", "-.5", "", " NA ", "NaN", ".", "999"]
    ages = [*read, "12 kg", "<5", "1,5", "1-2", "1.2.3", "4 1", "1e999", "0x10", "41", "41"]
    odd = rows.iloc[[0] * len(ages)].assign(age=ages).astype({"start": object})
    odd["start"] = [dt.date(2020, 2, 29)] * (len(ages) - 2) + ["2021-02-29", "29/02/2020"]
    expected = model.predict(odd)["probability_yes"].to_numpy(copy=True)
    expected[len(read) :] = np.nan
    return odd, expected


def test_sqlite_reads_columns_of_text_and_misses_a_column_aloud():
    model, rows, _ = case("computed, filled")
    expression, (odd, expected) = model_sql(model, "sqlite"), as_text()
    np.testing.assert_allclose(in_sqlite(expression, odd), expected, rtol=1e-9)
    with pytest.raises(sqlite3.OperationalError, match="no such column: age"):
        in_sqlite(expression, rows.drop(columns="age"))


def test_libreoffice_agrees_with_predict(tmp_path):
    pairs = []
    for model, rows, _ in map(case, CASES):
        pasted = rows.iloc[:, ::-1].assign(id=range(len(rows)))  # In another order, among others.
        pairs.append((scoring_workbook(model, len(rows)), pasted))
    model, rows, _ = case("titanic")
    small = scoring_workbook(model, 3)
    pairs += [(small, rows.drop(columns="age")[:3]), (small, rows.rename(columns=str.upper)[:4])]
    odd, expected = as_text()
    pairs.append((scoring_workbook(case("computed, filled")[0], len(odd)), odd))
    *results, lacking, too_long, texts = in_libreoffice(pairs, tmp_path)
    np.testing.assert_allclose(figures(texts[1].iloc[:, 0]), expected, rtol=1e-9)
    for (model, _, scored), (warning, found) in zip(map(case, CASES), results, strict=True):
        assert warning == ""
        chances = scored.filter(like="probability_").iloc[:, int(len(model.classes) == 2) :]
        for at, name in enumerate(chances if model.classes else ["predicted"]):
            np.testing.assert_allclose(figures(found.iloc[:, at]), scored[name], 1e-9, 1e-12)
        if model.classes:
            assert list(found["Predicted"]) == list(scored["predicted"].fillna(""))
        assert list(found["Note"].str.startswith("Not scored")) == list(scored["predicted"].isna())
    assert "lacks the column “age”" in lacking[0]
    assert set(lacking[1].to_numpy().flat) == {""}
    assert "Only the first 3 rows" in too_long[0]
    assert too_long[1][:3].equals(results[list(CASES).index("titanic")][1][:3])


def test_a_wide_model_stays_within_the_limits_of_depth_and_length():
    random = np.random.default_rng(3)
    frame = pd.DataFrame(random.normal(size=(60, 1100)).round(2)).add_prefix("x")
    model = logreg.analyze(frame.assign(y=random.normal(size=60)), "y", l2=10).model
    assert len(model.variables) == 1100
    found = in_sqlite(model_sql(model, "sqlite"), frame[:3])
    np.testing.assert_allclose(found, model.predict(frame[:3])["predicted"], rtol=1e-9)
    with zipfile.ZipFile(io.BytesIO(scoring_workbook(model, 1))) as book:
        sheets = b"".join(book.read(x) for x in book.namelist() if "worksheets/sheet" in x)
    assert 100 < max(map(len, re.findall(rb"<f>(.*?)</f>", sheets))) < 8192


def test_what_cannot_be_exported_is_refused_by_name(people):
    several, number = (logreg.analyze(people, x, ["age"]).model for x in ("kind", "cost"))
    sets = people.assign(pair=np.arange(len(people)) // 4)
    matched = logreg.analyze(sets, "ill", ["age"], matched="pair").model
    private = replace(number, identifiers=("email",))
    for model, arguments, cause in [
        (number, ["mysql"], "Choose “postgresql” or “sqlite”"),
        (number, ["sqlite", "a"], "has no classes"),
        (several, ["sqlite"], "Name the class of “kind”"),
        (several, ["sqlite", "z"], "Name the class of “kind”"),
        (matched, ["sqlite"], "matched study"),
        (private, ["sqlite"], "look like identifiers"),
    ]:
        with pytest.raises(logreg.DataError, match=cause):
            model_sql(model, *arguments)
    for model, cause in [(matched, "matched study"), (private, "look like identifiers")]:
        with pytest.raises(logreg.DataError, match=cause):
            scoring_workbook(model)
    for rows in (0, -1, 2.5, 2**20):
        with pytest.raises(logreg.DataError, match="from 1 to"):
            scoring_workbook(number, rows)


def test_the_command_line_writes_both(tmp_path, capsys):
    model, book = str(tmp_path / "m.json"), tmp_path / "s.xlsx"
    rows = pd.DataFrame({"arm": list("aaaaabbbbb") * 4, "ill": [1, 0, 0, 0, 0, 1, 1, 1, 0, 0] * 4})
    rows.to_csv(tmp_path / "t.csv", index=False)
    fit = ["fit", str(tmp_path / "t.csv"), "--outcome", "ill", "--model", model]
    assert main([*fit, "--scoring-workbook", str(book)]) == 0
    assert zipfile.is_zipfile(book)
    capsys.readouterr()
    assert main(["sql", model, "--dialect", "sqlite", "--class", "0"]) == 0
    assert in_sqlite(capsys.readouterr().out, rows[4:6]) == pytest.approx([0.8, 0.4])
