import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_api_examples_run(tmp_path, monkeypatch):
    shutil.copy(files("logreg") / "samples" / "titanic.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    text, names = (ROOT / "docs" / "python-api.md").read_text("utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, names)
    assert len(names["scored"]) == 1309
    assert (tmp_path / "report.html").stat().st_size > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_analysing_loads_neither_streamlit_nor_plotly():
    program = (
        "import sys, logreg; logreg.analyze, logreg.LogisticRegression, logreg.metrics;"
        "print(*{'streamlit', 'plotly', 'sklearn'} & set(sys.modules))"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert run.stdout.strip() == ""
