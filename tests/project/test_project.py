import datetime
import decimal
import io
import json
import random
import subprocess
import sys
import zipfile
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg.project import archive
from logreg.tables import ReadOptions
from logreg.ui.samples import SAMPLES

FROZEN = Path(__file__).parents[1] / "data" / "version-1.logreg"
CELLS = "exposed\till\n" + "yes\tyes\n" * 30 + "yes\tno\n" * 10 + "no\tyes\n" * 20 + "no\tno\n" * 40


def reopened(table, settings):
    return logreg.load_project(logreg.Project(table, settings).to_bytes())


def assert_same(table, settings):
    project = reopened(table, settings)
    assert project.settings == settings
    for name in ("name", "header", "columns", "notes", "options", "source"):
        assert getattr(project.table, name) == getattr(table, name)
    pd.testing.assert_frame_equal(project.table.frame, table.frame, check_exact=True)
    before, after = logreg.analyze(table, settings), logreg.analyze(project.table, project.settings)
    pd.testing.assert_frame_equal(after.coefficients, before.coefficients, check_exact=True)
    assert (after.held_out, after.findings) == (before.held_out, before.findings)


def edited(change, source=FROZEN):
    """A project whose manifest was changed, in an archive that is sound."""
    file = io.BytesIO()
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(file, "w") as new:
        manifest = json.loads(old.read(archive.MANIFEST))
        change(manifest)
        new.writestr(archive.MANIFEST, json.dumps(manifest))
        new.writestr("data", old.read("data"))
    return file.getvalue()


def test_a_file_with_its_reading_and_choices_comes_back(tmp_path):
    text = SAMPLES[0].content().decode().replace(",", ";").replace(".", ",").replace("sex", "пол")
    options = {
        "encoding": "cp1251",
        "decimal": ",",
        "header_row": 2,
        "keep_spellings": ["пол"],
        "missing_codes": {"age": 29, None: -9},
    }
    table = logreg.read_table(f"a;b;c;d\n{text}".encode("cp1251"), name="корабль.csv", **options)
    settings = logreg.Settings(
        "survived",
        predictors=("пол", "age", "class"),
        event="no",
        reference={"пол": "female"},
        keep={"age": logreg.Keep(low=0.1 + 0.2)},
        merge={"class": {"1st": "upper", "2nd": "upper"}},
        bands={"age": (18, 50)},
        interactions=[("пол", "class")],
        groups=None,
        l2="cv",
        descent=logreg.Descent(max_steps=np.int64(50)),
        threshold=1 / 3,
    )
    assert_same(table, settings)
    logreg.Project(table, settings).save(tmp_path / "work.logreg")
    assert logreg.load_project(tmp_path / "work.logreg").settings == settings


def test_pasted_cells_come_back():
    assert_same(logreg.read_pasted(CELLS.replace("\n", "\r\n")), logreg.Settings("ill"))


def test_a_dataframe_comes_back_whatever_its_types():
    draw = np.random.default_rng(0)

    def some(*values):
        return pd.Series([values[at] for at in draw.integers(len(values), size=200)], dtype=object)

    frame = pd.DataFrame(
        {
            "ill": draw.random(200) < 0.4,
            "single": draw.normal(size=200).astype("float32"),
            "gappy": some(1, 2, 7, None).astype("Int64"),
            "order": pd.Categorical(some("low", "high"), ["low", "none", "high"], ordered=True),
            "coded": pd.Categorical(some(3, 1, 2)),
            "spelt": some("North", "north ", "South", "n/a"),
            "mixed": some(1, 2.5, "3", "?", None, np.float32(0.1), decimal.Decimal("1.1")),
            "typed": some("1,5", "2,25", "x", *map(str, range(30))),
            "day": some(datetime.date(2020, 1, 2), datetime.datetime(2021, 3, 4, 5)),
            "zoned": pd.date_range("2020-01-01", periods=200, tz="Asia/Tokyo", unit="s"),
            "span": pd.to_timedelta(draw.integers(9, size=200), "h"),
            "none": None,
            " twice": draw.normal(size=200),
            7: draw.normal(size=200),
        }
    ).rename(columns={7: " twice"})
    table = logreg.Table.from_frame(frame, missing_codes={"gappy": 7})
    assert_same(table, logreg.Settings("ill"))
    assert_same(logreg.Table.from_frame(table.frame), logreg.Settings("ill"))


def test_every_field_is_written_and_the_file_says_that_it_holds_the_data():
    content = logreg.Project(logreg.read_pasted(CELLS), logreg.Settings("ill")).to_bytes()
    manifest = json.loads(zipfile.ZipFile(io.BytesIO(content)).read(archive.MANIFEST))
    assert list(manifest["settings"]) == [field.name for field in fields(logreg.Settings)]
    assert list(manifest["reading"]) == [field.name for field in fields(ReadOptions)]
    assert "contains the data" in manifest["notice"]


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize(
    ("classes", "event"),
    [
        ("阳性 阳性 阴性", "阴性"),
        ("阴性 阳性", "阴性"),
        ("pos neg neg", None),
        ("yes yes no", None),
    ],
)
def test_an_old_file_keeps_its_event_and_its_months_as_labels(version, classes, event):
    # The event was the rarer label, or the later of two in a tie.
    frame = pd.DataFrame({"ill": classes.split() * 12}).assign(month="2024-11")
    frame.loc[:11, "month"] = "2024-12"
    saved = logreg.Project(frame, logreg.Settings("ill")).to_bytes()
    project = logreg.load_project(edited(lambda x: x.update(version=version), io.BytesIO(saved)))
    assert (project.settings.event, project.table.kinds["month"]) == (event, "category")


@pytest.mark.parametrize(("version", "year"), [(3, 2055), (4, 1955)])
def test_an_old_file_keeps_its_century(version, year):
    frame = pd.DataFrame({"born": ["13/03/55", "14/05/72"], "ill": [0, 1]})
    saved = logreg.Project(frame, logreg.Settings("ill")).to_bytes()
    project = logreg.load_project(edited(lambda x: x.update(version=version), io.BytesIO(saved)))
    assert project.table.frame["born"][0].year == year


def test_a_version_1_file_opens():
    # Its rows from Köln are a 2×2 table of 30, 10, 20 and 40, and the event is “no”.
    project = logreg.load_project(FROZEN)
    analysis = logreg.analyze(project.table, project.settings)
    assert analysis.rows_used == 100
    assert analysis.coefficients["estimate"].iloc[1] == pytest.approx(np.log(10 * 20 / (30 * 40)))
    assert project.settings.threshold == 0.3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda x: x.update(version=99), "newer logreg"),
        (lambda x: x["settings"].update(warp=9), "newer logreg.*“warp”"),
        (lambda x: x["reading"].update(warp=9), "newer logreg.*“warp”"),
        (lambda x: x.update(version="1"), "damaged"),
        (lambda x: x.update(sha256="0"), "damaged"),
        (lambda x: x.update(source="pickle"), "damaged"),
        (lambda x: x.pop("settings"), "damaged"),
        (lambda x: x["settings"].update(weights=[1]), "damaged"),
        (lambda x: x["reading"].update(encoding=3), "damaged"),
        (lambda x: x["settings"].update(outcome="gone"), "no column “gone”"),
        (lambda x: x.update(format="other"), "not a logreg project"),
    ],
)
def test_a_wrong_manifest_is_refused_with_its_cause(change, cause):
    with pytest.raises(logreg.DataError, match=cause):
        logreg.load_project(edited(change))


def test_damage_is_refused_or_changes_nothing():
    content, draw = FROZEN.read_bytes(), random.Random(0)
    whole = logreg.load_project(content)
    for at in range(len(content)):
        with pytest.raises(logreg.DataError):
            logreg.load_project(content[:at])
    for at in range(0, len(content), 3):
        changed = content[:at] + bytes([content[at] ^ draw.randrange(1, 256)]) + content[at + 1 :]
        try:
            project = logreg.load_project(changed)
        except logreg.DataError:
            continue
        assert (project.settings, project.table.source) == (whole.settings, whole.table.source)


def test_an_oversized_project_is_refused(monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 100)
    with pytest.raises(logreg.DataError, match="more than the limit"):
        logreg.load_project(FROZEN)
    monkeypatch.setattr(archive, "MAX_PROJECT_BYTES", 100)
    with pytest.raises(logreg.DataError, match="larger than the limit"):
        logreg.load_project(FROZEN)


def test_the_manuals_example_runs_and_names_every_key(tmp_path, monkeypatch):
    page, names = (Path(__file__).parents[2] / "docs" / "project-file.md").read_text("utf-8"), {}
    monkeypatch.chdir(tmp_path)
    Path("titanic.csv").write_bytes(SAMPLES[0].content())
    exec(page.split("```python")[1].split("```")[0], names)
    assert names["analysis"].settings.splines == ("age",)
    manifest = json.loads(zipfile.ZipFile("work.logreg").read(archive.MANIFEST))
    assert all(f"`{key}`" in page for key in manifest)


def run_script(analysis, folder):
    (folder / "repeat.py").write_text(logreg.python_script(analysis), "utf-8")
    return subprocess.run([sys.executable, "repeat.py"], cwd=folder, capture_output=True, text=True)


def test_the_script_for_a_sample_runs_anywhere(tmp_path):
    table = logreg.read_table(SAMPLES[0].content(), name="titanic.csv")
    assert "2.4978" in run_script(logreg.analyze(table, "survived"), tmp_path).stdout  # R's glm.


def test_the_script_for_pasted_cells_reads_them_from_the_project(tmp_path):
    analysis = logreg.analyze(logreg.read_pasted(CELLS), "ill")
    assert "save the project here" in run_script(analysis, tmp_path).stderr
    assert "yes" not in (tmp_path / "repeat.py").read_text("utf-8")
    logreg.Project(analysis.table, analysis.settings).save(tmp_path / "Pasted cells.logreg")
    assert f"{np.log(6):.5f}"[:-1] in run_script(analysis, tmp_path).stdout
