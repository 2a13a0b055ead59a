"""The HTML templates. A real table pastes into Word and Excel, so the app uses that one too."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from logreg.messages import first_sentence, say, spoken
from logreg.report.blocks import Grid
from logreg.report.glossary import Term

NARROW = say("A wider screen shows more columns.")
TEMPLATES = Environment(
    loader=PackageLoader("logreg.report"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=spoken,
)
TEMPLATES.filters["spoken"] = spoken
TEMPLATES.filters["first_sentence"] = first_sentence
TEMPLATES.filters["with_colon"] = lambda label: say("{label}:", label=label)
TEMPLATES.tests["term"] = lambda text: isinstance(text, Term)


def grid_html(grid: Grid) -> str:
    return TEMPLATES.get_template("grid.html").render(
        grid=grid, numeric=grid.numeric, narrow=NARROW
    )


def grid_css() -> str:
    return TEMPLATES.get_template("grid.css").render()
