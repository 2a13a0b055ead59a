"""The HTML templates. A real table pastes into Word and Excel, so the app uses that one too."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from logreg.report.blocks import Grid, Num
from logreg.report.glossary import GLOSSARY

TEMPLATES = Environment(
    loader=PackageLoader("logreg.report"), autoescape=True, undefined=StrictUndefined
)


def grid_html(grid: Grid) -> str:
    numeric = [any(isinstance(row[at], Num) for row in grid.rows) for at in range(len(grid.header))]
    return TEMPLATES.get_template("grid.html").render(grid=grid, numeric=numeric, glossary=GLOSSARY)


def grid_css() -> str:
    return TEMPLATES.get_template("grid.css").render()
