import errno
import io
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from gettext import NullTranslations
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from driver import served

from logreg import load_project
from logreg.cli import main
from logreg.cli.terminal import print_table
from logreg.messages import Voice, speaking

DOCS = Path(__file__).parents[1] / "docs"
FIT = ["fit", "titanic.csv", "--outcome", "survived"]


@pytest.fixture(autouse=True)
def titanic(tmp_path, monkeypatch):
    shutil.copy(files("logreg") / "samples" / "titanic.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    frame = pd.read_csv("titanic.csv").rename(columns={"class": "deck"})
    return frame.assign(survived=1 * (frame["survived"] == "yes"))


def reference_fit(titanic):
    return smf.logit("survived ~ sex + age + deck", titanic).fit(disp=False)


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


def test_fit_prints_the_coefficients_and_tells_the_rest(titanic, capsys):
    assert main([*FIT, "--reference", "sex", "female", "--reference", "class", "1st"]) == 0
    out, err = capsys.readouterr()
    printed = [line.split()[-6:-4] for line in out.splitlines()[1:]]
    fit = reference_fit(titanic)
    order = ["Intercept", "sex[T.male]", "age", "deck[T.2nd]", "deck[T.3rd]"]
    expected = np.column_stack([fit.params[order], fit.bse[order]])
    np.testing.assert_allclose(np.array(printed, float), expected, rtol=1e-4)
    assert "263 of 1,309 rows" in err


def test_under_an_interaction_odds_ratios_are_given_for_each_group(titanic, capsys):
    titanic = titanic.assign(
        sex=1 + (titanic["sex"] == "female"), third=1 * (titanic["deck"] == "3rd")
    )
    titanic[["sex", "third", "survived"]].to_csv("titanic.csv", index=False)
    assert main([*FIT, "--interaction", "sex", "third"]) == 0
    coefficients, ratios = capsys.readouterr().out.split("\n\n")
    assert "odds_ratio" not in coefficients
    rates = titanic.groupby(["sex", "third"])["survived"].mean()
    odds = rates / (1 - rates)
    printed = [float(line.split()[-4]) for line in ratios.splitlines() if line.startswith("third")]
    assert printed == pytest.approx([odds[sex, 1] / odds[sex, 0] for sex in (1, 2)], rel=1e-4)


def test_a_bends_columns_have_no_odds_ratio(capsys):
    assert main([*FIT, "--splines", "age"]) == 0
    coefficients, ratios = capsys.readouterr().out.split("\n\n")
    blank = {line.split()[0] for line in coefficients.splitlines() if line.endswith(" -")}
    assert blank == {"(intercept)", "age"}
    assert {line.split()[0] for line in ratios.splitlines()[1:]} == {"age"}


def test_predict_scores_with_a_saved_model(titanic, capsys):
    assert main([*FIT, "--model", "model.json"]) == 0
    capsys.readouterr()
    assert main(["predict", "model.json", "titanic.csv"]) == 0
    out, err = capsys.readouterr()
    scored = pd.read_csv(io.StringIO(out))
    expected = reference_fit(titanic).predict(titanic)
    np.testing.assert_allclose(scored["probability_yes"], expected, atol=1e-7)
    assert "Scored 1,046 of 1,309 rows." in err
    assert "263 rows: Not scored: age is missing" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["fit", "absent.csv", "--outcome", "y"], "no file"),
        (["fit", "titanic.csv"], "--outcome"),
        (["fit", "titanic.csv", "--outcome", "surv\nived"], "Did you mean “survived”"),
        ([*FIT, "--l2", "lots"], "--l2"),
        ([*FIT, "--threshold", "50"], "between 0 and 1"),
        ([*FIT, "--encoding", "klingon"], "klingon"),
        ([*FIT, "--model", "absent/model.json"], "cannot be written"),
        ([*FIT, "--model", "same", "--report", "./same"], "two outputs"),
        (["predict", "titanic.csv", "titanic.csv"], "not a logreg model"),
        (["predict", "model.json", "titanic.csv", "-o", "out.pdf"], ".xlsx or .csv"),
        ([*FIT, "--model", "."], "cannot be written"),
        ([*FIT, "--model", "x" * 300 + "/model.json"], "cannot be written"),
        (["fit", "absent.logreg"], "no file"),
        (["fit", "a.logreg", "--sheet", "Two"], "reading options"),
        ([*FIT, "--label", "age", "\udcff", "--model", "model.json"], "terminal's encoding"),
        (["--port", "70000"], "65535"),
    ],
)
def test_bad_input_is_one_line_and_a_failure(words, cause, capsys):
    assert main(words) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_no_command_overwrites_its_input(link, capsys):
    main([*FIT, "--model", "model.json"])
    for source, words in [
        ("titanic.csv", [*FIT, "--workbook"]),
        ("titanic.csv", ["predict", "model.json", "titanic.csv", "-o"]),
        ("model.json", ["predict", "model.json", "titanic.csv", "-o"]),
    ]:
        before, target = Path(source).read_bytes(), Path("other.csv" if link else source).absolute()
        if link:
            target.unlink(missing_ok=True)
            link(source, target)
        assert main([*words, str(target)]) == 2
        assert "never overwritten" in capsys.readouterr().err
        assert Path(source).read_bytes() == before


def test_a_project_is_saved_fitted_again_and_scores(capsys):
    assert main([*FIT, "--event", "no", "--predictors", "sex", "--project", "a.logreg"]) == 0
    first, err = capsys.readouterr()
    assert "contains the data" in err
    Path("titanic.csv").rename("rows.csv")
    assert main(["fit", "a.logreg"]) == 0
    assert capsys.readouterr().out == first

    assert main(["predict", "a.logreg", "rows.csv"]) == 0
    scored = pd.read_csv(io.StringIO(capsys.readouterr().out))
    rates = (scored["survived"] == "no").groupby(scored["sex"]).transform("mean")
    np.testing.assert_allclose(scored["probability_no"], rates, atol=1e-7)

    assert main(["fit", "a.logreg", "--predictors", "age"]) == 0
    out, err = capsys.readouterr()
    assert ("age" in out, "sex" in out, "is “no”" in err) == (True, False, True)


def test_a_read_only_file_is_left_alone(capsys):
    (target := Path("model.json")).write_text("mine")
    target.chmod(0o444)
    assert main([*FIT, "--model", "model.json"]) == 2
    assert "read-only" in capsys.readouterr().err
    assert target.read_text() == "mine"


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes")
def test_a_named_pipe_is_written_to_and_stays_a_pipe():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert main([*FIT, "--model", "pipe"]) == 0
        assert json.loads(reader.read())["format"] == "logreg-model"
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EACCES])
def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(number, monkeypatch, capsys):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    Path("model.json").write_text("mine")
    monkeypatch.setattr(os, "fsync", fail)
    assert main([*FIT, "--model", "model.json"]) == 2
    assert os.strerror(number) in capsys.readouterr().err
    assert {path.name for path in Path().iterdir()} == {"model.json", "titanic.csv"}
    assert Path("model.json").read_text() == "mine"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_standard_output_is_one_line():
    code = f"import sys, logreg.cli; sys.exit(logreg.cli.main({FIT}))"
    with Path("/dev/full").open("wb") as full:
        run = subprocess.run([sys.executable, "-c", code], stdout=full, stderr=subprocess.PIPE)
    assert run.returncode == 2
    assert run.stderr.splitlines()[-1].startswith(b"logreg: The output cannot be written: No space")


def test_a_predictor_can_be_declared_known_beforehand(capsys):
    assert main([*FIT, "--known-beforehand", "SEX", "age", "--project", "a.logreg"]) == 0
    assert load_project("a.logreg").settings.known_beforehand == ("sex", "age")


def write_ages(extra):
    """Ages from 20 to 69, and some more rows."""
    rows = [f"{20 + at % 50},{'yes' if at % 3 else 'no'}" for at in range(100)]
    Path("ages.csv").write_text("\n".join(["Age in=years,ill", *rows, *extra]))
    return ["fit", "ages.csv", "--outcome", "ill"]


def test_each_answer_is_printed_with_the_options_that_give_it(capsys):
    command = write_ages(["99,yes", "99,no"])
    assert main(command) == 0
    told = capsys.readouterr().err
    assert "Question: “Age in=years” has 99" in told
    used = []
    for answer in re.findall(r"^  .*?: (--.*)", told, re.M):
        assert main([*command, *shlex.split(answer)]) == 0
        told = capsys.readouterr().err
        assert "Question" not in told
        used += re.findall(r"and (\d+) of 102 rows", told)
    assert used == ["100", "102"]


@pytest.mark.parametrize(
    ("words", "used"),
    [
        ("", "101 of 102"),
        ("--missing-code 20", "99 of 102"),
        ("--missing-code 'AGE in=years=20' --missing-code 21", "97 of 102"),
        ("--real-value -99", "102 of 102"),
        ("--cell-rule codes=off", "102 of 102"),
        ("--cell-rule 'Age in=years=codes=off'", "102 of 102"),
    ],
)
def test_choices_about_cells(words, used, capsys):
    assert main([*write_ages(["-99,yes", "50,no"]), *shlex.split(words)]) == 0
    assert f"and {used} rows" in capsys.readouterr().err


def test_labels_and_new_columns_reach_the_messages_the_project_and_the_script(titanic, capsys):
    words = (
        "--label SURVIVED Survival --code-name survived yes saved --unit age years --no-weights "
        "--row-words passenger passengers --compute years log age --predictors years sex "
        "--missing-code age=30 --same-label sex female woman --rules-off totals "
        "--script again.py --project work.logreg"
    )
    assert main([*FIT, *words.split()]) == 0
    kept = titanic.dropna().query("age != 30")
    told = capsys.readouterr().err
    assert (
        f"“Survival” is “saved”, using maximum likelihood and {len(kept):,} of 1,309 pass" in told
    )
    project = load_project("work.logreg")
    assert project.settings.labels["age"].unit == "years"
    code = compile(Path("again.py").read_text("utf-8"), "again.py", "exec")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["again.py"])
        exec(code, script := {})
    assert script["analysis"].settings == project.settings
    assert script["table"].options == project.table.options
    expected = smf.logit("survived ~ np.log(age) + sex", kept).fit(disp=False).params["np.log(age)"]
    estimates = script["analysis"].coefficients.set_index("column")["estimate"]
    assert estimates["years"] == pytest.approx(expected)


def test_an_exposure_is_told_with_labels_and_a_term_that_is_not_fitted_is_named(capsys):
    words = "--predictors sex class --exposure sex --label sex Gender --interaction age class"
    assert main([*FIT, *words.split()]) == 0
    told = capsys.readouterr().err
    assert "“Gender” is clearly linked" in told
    assert "no such term is fitted for “age”." in told


def test_duplicates_can_be_dropped(titanic, capsys):
    assert main([*FIT, "--drop-duplicates"]) == 0
    assert f"and {len(titanic.dropna().drop_duplicates())} of 1,309" in capsys.readouterr().err


def test_a_script_holds_no_spelling_of_a_name(titanic):
    names = [f"Ann Smith{chr(97 + at % 26)}{chr(97 + at // 26 % 26)}" for at in range(len(titanic))]
    titanic.assign(name=names).to_csv("titanic.csv", index=False)
    assert main([*FIT, "--same-label", "name", names[0], names[1], "--script", "again.py"]) == 0
    script = Path("again.py").read_text("utf-8")
    assert "Smith" not in script
    assert "titanic.logreg" in script


def test_predict_counts_rows_set_aside_and_guarded_cells(capsys):
    assert main([*FIT, "--model", "model.json"]) == 0
    rows = [
        "sex,age,class,remark",
        "male,30,1st,=1+1",
        "male,,2nd,-",
        "female,40,3rd,",
        "Total,70,,",
    ]
    Path("new.csv").write_text("\n".join(rows))
    capsys.readouterr()
    assert main(["predict", "model.json", "new.csv", "-o", "out.csv"]) == 0
    told = capsys.readouterr().err
    assert "Scored 2 of 4 rows." in told
    assert "apostrophe before 1 cell " in told


def test_column_names_may_be_typed_in_any_case(capsys):
    assert main([*FIT, "--predictors", "sex", "--reference", "sex", "female"]) == 0
    expected = capsys.readouterr().out
    assert main([*FIT[:3], "SURVIVED", "--predictors", "Sex", "--reference", "SEX", "female"]) == 0
    assert capsys.readouterr().out == expected


def test_a_model_with_identifiers_in_it_is_not_written(titanic, capsys):
    titanic.assign(patient_id=[f"P{at % 12}" for at in titanic.index]).to_csv("titanic.csv")
    assert main([*FIT, "--predictors", "patient_id", "--model", "model.json"]) == 2
    assert "identifiers" in capsys.readouterr().err
    assert not Path("model.json").exists()


def test_a_files_text_cannot_command_the_terminal(titanic, capsys, monkeypatch):
    frame = titanic.rename(columns={"age": "age\x1b[2J"}).replace({"female": "f\x9b31m\x07\u202e"})
    frame.to_parquet("titanic.csv")
    assert main([*FIT, "--model", "model.json"]) == 0
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["predict", "model.json", "titanic.csv"]) == 0
    printed = "".join(capsys.readouterr())
    assert r"age\x1b[2J" in printed
    assert printed.replace("\n", "").isprintable()


def test_fit_loads_neither_streamlit_nor_plotly():
    code = (
        f"import sys, logreg.cli; assert logreg.cli.main({[*FIT, '--model', 'model.json']}) == 0; "
        "assert not {'streamlit', 'plotly'} & set(sys.modules)"
    )
    # Windows gives a pipe a legacy encoding, which lacks some of our own characters.
    legacy = os.environ | {"PYTHONIOENCODING": "ascii"}
    subprocess.run([sys.executable, "-c", code], check=True, env=legacy)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_the_app_and_frees_its_port():
    with served() as (url, server):
        server.send_signal(signal.SIGINT)
        assert server.wait(60) in (0, 130)
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])))


def test_the_manuals_commands_work(capsys):
    outputs = []
    for line in "".join(examples("command-line.md", "sh")).splitlines():
        assert main(shlex.split(line)[1:]) == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == examples("command-line.md", "text")[0]
    exec(*examples("command-line.md", "python"), {})
    assert len(pd.read_excel("likeliest.xlsx", engine="openpyxl")) == 200
    assert len(pd.read_excel("scored.xlsx", engine="openpyxl")) == 1309
    assert Path("report.html").read_text("utf-8").startswith("<!doctype html>")


def test_the_model_files_manual_is_enough_to_predict(titanic):
    names = {}
    exec("".join(examples("model-file.md", "python")), names)
    assert names["chance"] == pytest.approx(reference_fit(titanic).predict(titanic[:1])[0])
    assert round(names["chance"], 3) == 0.926
    page = (DOCS / "model-file.md").read_text("utf-8")
    assert all(f"`{key}`" in page for key in [*names["saved"], *names["variable"]])


def test_joiners_and_accents_are_printed_and_take_no_room(capsys):
    print_table([["a\u200de\u0301", "1"], ["ae", "2"]], 1)
    assert capsys.readouterr().out == "a\u200de\u0301  1\nae  2\n"


def test_the_help_can_be_translated(capsys):
    class Shouting(NullTranslations):
        def gettext(self, message):
            return re.sub(r"\{[^}]*\}", lambda field: field[0].lower(), message.upper())

    for words in (["--help"], ["fit", "--help"]):
        with speaking(Voice(Shouting())), pytest.raises(SystemExit):
            main(words)
    printed = capsys.readouterr().out
    for text in ("FROM A SPREADSHEET", "FIT A MODEL", "FILES TO WRITE:", "AN INTERACTION"):
        assert text in printed


def test_the_script_prints_findings_with_labels():
    labels = ["--label", "age", "Age at sailing", "--row-words", "passenger", "passengers"]
    assert main([*FIT, *labels, "--script", "repeat.py"]) == 0
    printed = subprocess.check_output([sys.executable, "repeat.py"], text=True)
    assert re.search("263 of 1,309 passengers .*“Age at sailing”", printed)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--subgroups", "sex"], "need --exposure"),
        (["--step", "age", "ten"], "A step must be a number"),
        (["--describe-by", "age"], "cannot be divided by “age”"),
    ],
)
def test_a_choice_of_presentation_that_can_have_no_effect_is_refused(words, cause, capsys):
    assert main([*FIT, *words]) == 2
    assert cause in capsys.readouterr().err
