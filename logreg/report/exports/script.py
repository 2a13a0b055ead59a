"""A Python script that repeats an analysis."""

from dataclasses import asdict, replace
from importlib.resources import files
from pathlib import PurePath
from typing import Any

import numpy as np

from logreg.analysis import Analysis
from logreg.design.settings import Settings
from logreg.messages import paragraph, say, spoken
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
    {otherwise}

analysis = logreg.analyze(
    table,
{settings})

print(analysis.coefficients.to_string(index=False))
if analysis.is_ordered:
    print(analysis.cutpoints.to_string(index=False))
print("Held out:", analysis.held_out)
if analysis.settings.test:
    print("Test rows:", analysis.test)
for finding in analysis.findings:
    print(f"{{finding.severity}}: {{analysis.with_labels(finding.message)}}")
'''


def python_script(analysis: Analysis) -> str:
    analysis.model.check_shareable()
    default, advice = _whereabouts(analysis)
    return SCRIPT.format(
        default=default,
        advice=spoken(advice),
        suffix=SUFFIX,
        otherwise=_reading(analysis),
        settings=_settings(analysis),
    )


def project_name(table: Table) -> str:
    """The name under which a table's project is offered, and under which its script looks."""
    return PurePath(table.name).stem + SUFFIX


def needs_project(analysis: Analysis) -> bool:
    """Whether the script reads the project, for want of a file or to keep names out of it."""
    return not isinstance(analysis.table.source, bytes) or _choices_name_people(analysis)


def _private(analysis: Analysis) -> set[str]:
    return {name for name, column in analysis.cases.columns.items() if column.private}


def _merges_rare_labels(analysis: Analysis) -> bool:
    return analysis.model.settings.merge != analysis.settings.merge


def _choices_name_people(analysis: Analysis) -> bool:
    """As they may once a rare label is merged, or two spellings of a name are declared the same."""
    return _merges_rare_labels(analysis) or not _private(analysis).isdisjoint(
        name for name, *_ in analysis.table.options.same_labels
    )


def _reading(analysis: Analysis) -> str:
    """Code that reads the table from its own file."""
    if _choices_name_people(analysis):
        refusal = say("This script needs the project file, which says how the table is read.")
        return f"sys.exit({spoken(refusal)!r})"
    defaults, given = asdict(ReadOptions()), asdict(analysis.table.options)
    options = "".join(f", {name}={_plain(x)!r}" for name, x in given.items() if x != defaults[name])
    return f"table = logreg.read_table(path{options})"


def _settings(analysis: Analysis) -> str:
    settings = _shareable(analysis)
    if not _merges_rare_labels(analysis):
        return _arguments(settings.changes())
    merge = "    merge=logreg.load_project(path).settings.merge,\n"
    return _arguments(settings.but(merge={}).changes()) + merge


def _shareable(analysis: Analysis) -> Settings:
    """Names for the codes of an identifier would list its values."""
    labels, private = analysis.settings.labels, _private(analysis)
    return analysis.settings.but(
        labels={name: replace(x, codes={}) if name in private else x for name, x in labels.items()}
    )


def _whereabouts(analysis: Analysis) -> tuple[str, str]:
    """Code for the table's path, and what to do if nothing is there. The script holds no rows."""
    table, advice = analysis.table, say("Give the table's path after the script's name.")
    if needs_project(analysis):
        alternative = say("Or save the project here, under that name.")
        return repr(project_name(table)), paragraph(advice, alternative)
    for sample in (files("logreg") / "samples").iterdir():
        if sample.name == table.name and sample.read_bytes() == table.source:
            return f'Path(logreg.__file__).parent / "samples" / {table.name!r}', advice
    return repr(table.name), advice


def _arguments(given: dict[str, Any]) -> str:
    """`repr` keeps users' text a string, whatever quotes and line breaks it holds."""
    return "".join(f"    {name}={_plain(item)!r},\n" for name, item in given.items())


def _plain(setting: Any) -> Any:
    """Without NumPy's numbers and infinite bounds, whose `repr` is not a literal."""
    if isinstance(setting, dict):
        return {key: _plain(item) for key, item in setting.items() if _plain(item) is not None}
    if isinstance(setting, np.generic):
        setting = setting.item()
    return None if setting in (np.inf, -np.inf) else setting
