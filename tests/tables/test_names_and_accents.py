"""Headers made of numbers, accents stored apart from their letters, and Excel's day numbers."""

from dataclasses import asdict
from gettext import NullTranslations
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg.messages import Label, Voice, spoken

VALUES = np.random.default_rng(0).integers(240, 280, (12, 6))


def read(frame, **options):
    return logreg.read_table(frame.to_csv(index=False).encode(), **options)


@pytest.mark.parametrize(
    "names",
    [
        ["1850", "1860", "1870", "1880", "1900", "1910"],
        ["-113.8.1", "-111.3.1", "-108.8.1", "-113.8.2", "-111.3.2", "-108.8.2"],
        ["2.5", "1", "0.5", "0", "-0.5", "-1"],
    ],
)
@pytest.mark.parametrize("index", [False, True])
def test_numbers_unlike_their_columns_are_a_header(names, index):
    table = logreg.read_table(pd.DataFrame(VALUES, columns=names).to_csv(index=index).encode())
    assert (list(table.columns[-6:]), len(table)) == (names, 12)


@pytest.mark.parametrize("first", [np.sort(VALUES[0]), [9000, 7000, 8000, 9500, 6000, 9900]])
def test_a_first_row_that_only_rises_or_is_only_large_is_data(first):
    text = pd.DataFrame([first, *VALUES]).to_csv(index=False, header=False)
    assert len(logreg.read_table(text.encode())) == 13


def test_decomposed_accents_equal_composed_ones():
    frame = pd.DataFrame(
        {"état": ["guéri", "décédé"] * 20, "nom": [f"Zoé {n}" for n in range(40)], "âge": range(40)}
    )
    apart = frame.map(lambda cell: normalize("NFD", str(cell)))
    mixed = pd.concat([frame[:15], apart[15:]]).rename(columns=lambda x: normalize("NFD", x))
    for table in (read(mixed), read(apart)):
        pd.testing.assert_frame_equal(table.frame, read(frame).frame)
        assert not table.notes
    model = logreg.analyze(mixed, mixed.columns[0], [mixed.columns[2]]).model
    pd.testing.assert_frame_equal(model.predict(read(frame)), model.predict(mixed))
    assert read(apart, missing_codes=["décédé"]).labels("état").levels == ("guéri",)


@pytest.mark.parametrize("name", ["visit_date", "OrderDate", "Date of birth", "Geburtsdatum"])
@pytest.mark.parametrize("source", [read, logreg.Table.from_frame])
def test_day_numbers_under_a_date_name_are_dates(name, source):
    frame = pd.DataFrame({name: [45292, 45351.5, None, 36526], "y": [0, 1, 0, 1]})
    table = source(frame)
    expected = ["2024-01-01", "2024-02-29 12:00", None, "2000-01-01"]
    assert list(table.frame[name]) == list(map(pd.Timestamp, expected))
    undo = next(note.undo for note in table.notes if note.kind == "day_numbers")
    assert source(frame, **asdict(undo)).kinds[name] == "number"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("sales_to_date", [45292, 36526]),
        ("candidate", [45292, 36526]),
        ("date", [1999, 2004]),
        ("date", [45292, 99000]),
    ],
)
def test_other_numbers_stay_numbers(name, values):
    table = read(pd.DataFrame({name: values, "y": ["a", "b"]}))
    assert (table.kinds[name], table.questions) == ("number", ())


def test_day_numbers_that_other_programs_also_write_are_asked_about():
    frame = pd.DataFrame({"date": [18264, 19000], "y": ["a", "b"]})
    (question,) = read(frame).questions
    assert "1950-01-01" in question.text
    kinds = [read(frame, **asdict(x.options)).kinds["date"] for x in question.answers]
    assert kinds == ["date", "number"]


def test_a_model_fitted_on_day_numbers_still_scores_them():
    frame = pd.DataFrame({"date": 45000 + np.arange(40), "y": [0, 1, 1, 0, 1] * 8})
    numbers = read(frame, cell_rules={"date": {"day_numbers": "off"}})
    model = logreg.analyze(numbers, "y", ["date"]).model
    for table in (read(frame), logreg.Table.from_frame(frame)):
        pd.testing.assert_frame_equal(model.predict(table), model.predict(numbers))


class Bracketed(NullTranslations):
    def gettext(self, message):
        return "«" + message + "»"

    def ngettext(self, one, several, count):
        return self.gettext(one if count == 1 else several)


def test_notes_can_be_translated_and_use_labels():
    table = logreg.read_table(
        b"Title\n\nprice,sex,when\n$5,Male,01/02/2024\n\n$6,male,03/04/2024\nn/a,Female,\n"
        b"$8,Female,05/06/2024\n"
    )
    voice = Voice(Bracketed(), {"price": Label("Cost")}, ("patient", "patients"))
    texts = [x for note in table.notes for x in (note.message, note.detail, note.undo_label) if x]
    texts += [x for question in table.questions for x in (question.text, question.answers[0].label)]
    said = [spoken(text, voice) for text in texts]
    assert len(said) > 12 and all(text.startswith("«") for text in said)
    assert "«In «“Cost”», 1 cell marked «“n/a”» counts as missing («row 7»).»" in said
