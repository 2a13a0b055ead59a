"""A Python script that repeats an analysis."""

from dataclasses import asdict
from importlib.resources import files
from pathlib import PurePath
from typing import Any

import numpy as np

from logreg.analysis import Analysis
from logreg.project import SUFFIX
from logreg.tables import ReadOptions, Table

SCRIPT = '''"""Repeats an analysis made in logreg. Run it as: python THIS_SCRIPT [DATA_FILE]

DATA_FILE is the table, or a logreg project that holds it.
"""

import sys
from pathlib import Path

import logreg

path = Path(sys.argv[1] if len(sys.argv) > 1 else {default})
if not path.exists():
    sys.exit(f"There is no file {{path}}. " + {advice!r})
if path.suffix == {suffix!r}:
    table = logreg.load_project(path).table
else:
    table = logreg.read_table(path{reading})

analysis = logreg.analyze(
    table,
{settings})

print(analysis.coefficients.to_string(index=False))
print("Held out:", analysis.held_out)
for finding in analysis.findings:
    print(f"{{finding.severity}}: {{finding.message}}")
'''


def python_script(analysis: Analysis) -> str:
    analysis.model.check_shareable()
    table, defaults = analysis.table, asdict(ReadOptions())
    reading = {name: x for name, x in asdict(table.options).items() if x != defaults[name]}
    default, advice = _whereabouts(table)
    return SCRIPT.format(
        default=default,
        advice=advice,
        suffix=SUFFIX,
        reading="".join(f", {name}={_plain(x)!r}" for name, x in reading.items()),
        settings=_arguments(analysis.settings.changes()),
    )


def project_name(table: Table) -> str:
    """The name under which a table's project is offered, and under which its script looks."""
    return PurePath(table.name).stem + SUFFIX


def _whereabouts(table: Table) -> tuple[str, str]:
    """Code for the table's path, and what to do if nothing is there. The script holds no rows."""
    advice = "Give the table's path after the script's name."
    if not isinstance(table.source, bytes):
        return repr(project_name(table)), f"{advice} Or save the project here, under that name."
    for sample in (files("logreg") / "samples").iterdir():
        if sample.name == table.name and sample.read_bytes() == table.source:
            return f'Path(logreg.__file__).parent / "samples" / {table.name!r}', advice
    return repr(table.name), advice


def _arguments(given: dict[str, Any]) -> str:
    """`repr` keeps users' text a string, whatever quotes and line breaks it holds."""
    return "".join(f"    {name}={_plain(own)!r},\n" for name, own in given.items())


def _plain(setting: Any) -> Any:
    """Without NumPy's numbers and infinite bounds, whose `repr` is not a literal."""
    if isinstance(setting, dict):
        return {key: _plain(own) for key, own in setting.items() if _plain(own) is not None}
    if isinstance(setting, np.generic):
        setting = setting.item()
    return None if setting in (np.inf, -np.inf) else setting
