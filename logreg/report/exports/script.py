"""A Python script that repeats an analysis."""

from dataclasses import asdict
from typing import Any

import numpy as np

from logreg.analysis import Analysis
from logreg.tables import ReadOptions

SCRIPT = '''"""Repeats an analysis made in logreg. Run it as: python THIS_SCRIPT [DATA_FILE]"""

import sys

import logreg

table = logreg.read_table(
    sys.argv[1] if len(sys.argv) > 1 else {name!r},
{reading})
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
    reading = {name: own for name, own in asdict(table.options).items() if own != defaults[name]}
    return SCRIPT.format(
        name=table.name,
        reading=_arguments(reading),
        settings=_arguments(analysis.settings.changes()),
    )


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
