"""The commands, as thin calls of the public API."""

import os
import runpy
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import logreg
from logreg.cli.other_rows import tell_test_on, tell_tests
from logreg.cli.terminal import print_file, tell
from logreg.errors import DataError
from logreg.files import expanded, write_whole
from logreg.messages import say, speaking
from logreg.ui.location import APP
from logreg.wording import quoted

EXPORTS: dict[str, Callable[..., bytes]] = {
    "report": lambda analysis: logreg.html_report(analysis).encode(),
    "word": lambda analysis, **choices: logreg.word_report(analysis, **choices),
    "figures": lambda analysis: logreg.figures_zip(analysis),
    "workbook": lambda analysis: logreg.excel_report(analysis),
    "scoring_workbook": lambda analysis: logreg.scoring_workbook(analysis.model),
    "model": lambda analysis: analysis.model.to_json().encode(),
    "script": lambda analysis: logreg.python_script(analysis).encode(),
    "project": lambda x: logreg.Project(x.table, x.settings, x.named_models).to_bytes(),
}


def serve(options: Namespace) -> None:
    """Streamlit runs in this very process, so that stopping it can leave no orphan."""
    sys.argv = ["streamlit", "run", str(APP / "streamlit_app.py"), "--server.address", options.host]
    if options.port is not None:
        sys.argv += ["--server.port", str(options.port)]
    if options.no_browser:
        sys.argv += ["--server.headless", "true"]
    # The server shuts down on Ctrl-C and then passes it on, where it would print "Aborted!".
    signal.signal(signal.SIGINT, lambda *_: sys.exit(130))
    runpy.run_module("streamlit", run_name="__main__")


def fit(options: Namespace) -> None:
    from logreg.cli.choices import chosen_settings
    from logreg.cli.results import print_estimates, tell_about
    from logreg.design.labels import voice

    targets = _given(options, EXPORTS)
    _check_targets(targets.values(), [options.file, *_given(options, ["test_file"]).values()])
    if "parts" in options and "word" not in targets:
        raise DataError(say("--parts needs --word OUT.docx."))
    table, project = _open(options)
    saved, models = (project.settings, project.models) if project else (None, {})
    analysis = logreg.analyze(table, chosen_settings(vars(options), table, saved)).beside(models)
    if "test_file" in options:
        analysis = analysis.tested_on(logreg.read_table(options.test_file))
    if _given(options, ["described", "describe_by"]):
        analysis.describe()  # A choice that was just typed is refused, and not only noted.
    if targets.keys() - {"project"}:  # A project holds the table itself, and says so.
        analysis.model.check_shareable()
    words = voice(table, analysis.settings)
    with speaking(words):
        contents = {  # All are made first, so that a refusal of one leaves no other written.
            path: EXPORTS[kind](analysis, **_given(options, ["parts"] if kind == "word" else []))
            for kind, path in targets.items()
        }
        for path, content in contents.items():
            write_whole(path, content)
        if "project" in targets:
            file = quoted(targets["project"])
            tell(say("{file} contains the data: every row of the table.", file=file))
        tell_about(analysis)
        tell_tests(analysis)
    print_estimates(analysis)
    if analysis.settings.exposure is not None:
        from logreg.cli.exposure import print_exposure  # Its topic draws charts too.

        with speaking(words):
            print_exposure(analysis)


def predict(options: Namespace) -> None:
    from logreg.analysis.model import NO_CHANCES
    from logreg.cli.scored_rows import tell_scored
    from logreg.design.labels import voice

    target = Path(options.output) if "output" in options else None
    if target is not None:
        _check_targets([options.output], [options.model, options.file])
        if target.suffix.lower() not in (".xlsx", ".csv"):
            raise DataError(
                say("The name of {file} must end in .xlsx or .csv.", file=quoted(options.output))
            )
    if not (model := _model(options.model)).estimates.family.has_predictions:
        raise DataError(NO_CHANCES)
    table = _open(options)[0]
    with speaking(voice(None, model.settings)):
        scored = model.predict(table)
        as_csv = target is None or target.suffix.lower() == ".csv"
        content = (logreg.scored_csv if as_csv else logreg.scored_workbook)(table, scored)
        if target is not None:
            write_whole(target, content)
        else:
            print_file(content)
        tell_scored(table, scored, as_csv)
        tell_test_on(model, table)


def sql(options: Namespace) -> None:
    print_file(f"{_model(options.model).sql(options.dialect, options.level)}\n".encode())


def _open(options: Namespace) -> tuple["logreg.Table", "logreg.Project | None"]:
    """The table, and the project if the file is one."""
    from logreg.cli.reading_options import READING, read_as_typed
    from logreg.project import SUFFIX

    reading = _given(options, READING)
    if not options.file.lower().endswith(SUFFIX):
        return read_as_typed(options.file, reading), None
    if reading:
        raise DataError(
            say("A project says how its table is read, so leave out the reading options.")
        )
    project = logreg.load_project(options.file)
    return project.table, project


def _model(path: str) -> "logreg.Model":
    from logreg.project import SUFFIX

    if not path.lower().endswith(SUFFIX):
        return logreg.load_model(expanded(path))
    project = logreg.load_project(path)
    return logreg.analyze(project.table, project.settings).model


def _given(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names if name in options}


def _check_targets(targets: Iterable[str], sources: Iterable[str]) -> None:
    """Refuse, before any work, to write over an input or to write one file twice."""
    inputs, outputs = set(map(_identity, sources)), set()
    for target in targets:
        identity, file = _identity(target), quoted(target)
        if identity in inputs:
            raise DataError(
                say(
                    "{file} is an input, which is never overwritten. Choose another name.",
                    file=file,
                )
            )
        if identity in outputs:
            raise DataError(say("{file} is named for two outputs. Choose another name.", file=file))
        outputs.add(identity)


def _identity(name: str) -> tuple[int, int] | str:
    """Equal for one file, by whatever path or link it is reached."""
    path = os.path.realpath(expanded(name))
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.normcase(path)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(path)
