"""The three commands, as thin calls of the public API."""

import os
import runpy
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import logreg
from logreg.cli.terminal import tell, visible
from logreg.errors import DataError
from logreg.files import expanded, write_whole
from logreg.ui.location import APP
from logreg.wording import counted, quoted

READING = ("sheet", "encoding", "header_row", "decimal", "keep_spellings")
NAMING_COLUMNS = {
    "outcome",
    "predictors",
    "categorical",
    "numerical",
    "weights",
    "groups",
    "splines",
    "interactions",
    "known_beforehand",
}
EXPORTS: dict[str, Callable[["logreg.Analysis"], bytes]] = {
    "report": lambda analysis: logreg.html_report(analysis).encode(),
    "workbook": lambda analysis: logreg.excel_report(analysis),
    "model": lambda analysis: analysis.model.to_json().encode(),
    "script": lambda analysis: logreg.python_script(analysis).encode(),
    "project": lambda analysis: logreg.Project(analysis.table, analysis.settings).to_bytes(),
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
    from logreg.cli.results import print_estimates, what_was_fitted

    targets = _given(options, EXPORTS)
    _check_targets(targets.values(), [options.file])
    choices = _given(options, (own.name for own in fields(logreg.Settings)))
    table, saved = _open(options)
    for name in NAMING_COLUMNS & set(choices):
        choices[name] = _as_spelled(choices[name], table)
    if "reference" in choices:
        given = {_as_spelled(name, table): level for name, level in choices["reference"]}
        choices["reference"] = {**(saved.reference if saved else {}), **given}
    analysis = logreg.analyze(table, _settings(table, saved, choices))
    if targets.keys() - {"project"}:  # A project holds the table itself, and says so.
        analysis.model.check_shareable()
    findings = analysis.findings
    for kind, path in targets.items():
        write_whole(path, EXPORTS[kind](analysis))
    if "project" in targets:
        tell(f"{quoted(targets['project'])} contains the data: every row of the table.")

    for note in table.notes:
        tell(str(note))
    tell(what_was_fitted(analysis))
    for finding in findings:
        tell(f"{finding.severity.title()}: {finding.message} {finding.private}".rstrip())
    print_estimates(analysis)


def predict(options: Namespace) -> None:
    target = Path(options.output) if "output" in options else None
    if target is not None:
        _check_targets([options.output], [options.model, options.file])
        if target.suffix.lower() not in (".xlsx", ".csv"):
            raise DataError(f"The name of {quoted(options.output)} must end in .xlsx or .csv.")
    model, table = _model(options.model), _open(options)[0]
    scored = model.predict(table)
    if target is not None:
        export = logreg.scored_csv if target.suffix.lower() == ".csv" else logreg.scored_workbook
        write_whole(target, export(table, scored))
    elif sys.stdout.isatty():
        text = logreg.scored_csv(table, scored).decode("utf-8-sig")
        print(visible(text, sys.stdout), end="")
    else:
        sys.stdout.buffer.write(logreg.scored_csv(table, scored))

    for note in table.notes:
        tell(str(note))
    reasons = scored["note"][scored["predicted"].isna()]
    tell(f"Scored {len(scored) - len(reasons):,} of {counted(len(scored), 'row')}.")
    for reason, count in reasons.value_counts().head(10).items():
        tell(f"{counted(count, 'row')}: {reason}")


def _open(options: Namespace) -> tuple["logreg.Table", "logreg.Settings | None"]:
    """The table, and its settings if the file is a project."""
    from logreg.project import SUFFIX

    reading = _given(options, READING)
    if not options.file.lower().endswith(SUFFIX):
        return logreg.read_table(options.file, **reading), None
    if reading:
        raise DataError("A project says how its table is read, so leave out the reading options.")
    project = logreg.load_project(options.file)
    return project.table, project.settings


def _settings(
    table: "logreg.Table", saved: "logreg.Settings | None", choices: dict[str, Any]
) -> "logreg.Settings":
    """What was typed, over a project's settings."""
    from logreg.design.editing import with_outcome

    if saved is None:
        if "outcome" not in choices:
            raise DataError("Say which column to predict, with --outcome COLUMN.")
        return logreg.Settings(**choices)
    saved = with_outcome(table, saved, choices.get("outcome", saved.outcome))
    if "predictors" in choices:
        saved = saved.with_predictors(choices["predictors"])
    return saved.but(**choices)


def _model(path: str) -> "logreg.Model":
    from logreg.project import SUFFIX

    if not path.lower().endswith(SUFFIX):
        return logreg.load_model(expanded(path))
    project = logreg.load_project(path)
    return logreg.analyze(project.table, project.settings).model


def _given(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names if name in options}


def _as_spelled(names: Any, table: "logreg.Table") -> Any:
    """A column's name, or lists of them, typed in any case."""
    if isinstance(names, list):
        return [_as_spelled(name, table) for name in names]
    alike = [own for own in table.columns if own.casefold() == str(names).casefold()]
    return alike[0] if names is not None and len(alike) == 1 else names


def _check_targets(targets: Iterable[str], sources: Iterable[str]) -> None:
    """Refuse, before any work, to write over an input or to write one file twice."""
    taken = {_identity(source): "an input, which is never overwritten" for source in sources}
    for target in targets:
        if (identity := _identity(target)) in taken:
            raise DataError(f"{quoted(target)} is {taken[identity]}. Choose another name.")
        taken[identity] = "named for two outputs"


def _identity(name: str) -> tuple[int, int] | str:
    """Equal for one file, by whatever path or link it is reached."""
    path = os.path.realpath(expanded(name))
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.normcase(path)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(path)
