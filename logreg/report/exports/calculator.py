"""The report's calculator: its form, and the model in the shape that calculator.js reads."""

from typing import Any, ClassVar

from logreg.analysis import Model
from logreg.analysis.inference.wald import margin_of_error
from logreg.analysis.model_file import packed
from logreg.analysis.portable.expressions import Expression, Input, Language, Step, steps_of
from logreg.analysis.portable.prediction import Design
from logreg.design.labels import column_with_unit, level_name
from logreg.design.replay import TOO_FAR
from logreg.design.variables import Category, Variable
from logreg.messages import paragraph, say, spoken
from logreg.report.markup import TEMPLATES
from logreg.report.topics import case
from logreg.wording import quoted_column

MOST_WITH_INTERVAL = 320  # Coefficients. Their covariance then takes 550 kB.
NO_INTERVALS = say(
    "This model is too large for the file to hold its intervals. The app's Predict page gives them."
)
# The parameters stay in braces, for calculator.js to fill in.
WORDS = {
    "interval": case.interval("{low}", "{high}"),
    "lacking": case.ask_for("{columns}"),
    "outside": case.outside_range("{columns}"),
    "tiny": say("under 0.01%"),
    "huge": say("over 99.99%"),
    "comma": say(", "),
}


class JavaScript(Language):
    """It names a predictor by its position, so that no text of the user's is in a script."""

    functions: ClassVar = {
        "unknown": "NaN",
        "when": "({0} ? {1} : {2})",
        "otherwise": "otherwise({0}, {1})",
        "abs": "Math.abs({0})",
    }

    def __init__(self, columns: list[str], results: list[Expression]) -> None:
        self.columns = {name: at for at, name in enumerate(columns)}
        self.steps = {step: at for at, step in enumerate(steps_of(*results))}

    def name(self, step: Step) -> str:
        return f"{step.role}{self.steps[step]}"

    def input(self, column: str) -> str:
        return f"values[{self.columns[column]}]"


def design_script(model: Model) -> str:
    """The function `designColumns`, which calculator.js calls."""
    design = Design(model.encoding, {name: Input(name) for name in model.variables})
    triples = [(x.height, x.position or 0, x.width) for x in design.columns]
    script = JavaScript(list(model.variables), [x for triple in triples for x in triple])
    steps = "".join(f"const {script.name(x)} = {script.definition(x)};\n" for x in script.steps)
    columns = ",\n".join(f"[{', '.join(map(script.spell, triple))}]" for triple in triples)
    return f"function designColumns(values) {{\n{steps}return [{columns}];\n}}"


def calculator_html(model: Model) -> str:
    estimates, covariance = model.estimates, model.estimates.inference.covariance
    plain = {
        "family": estimates.family.name,
        "classes": model.classes,
        "threshold": model.settings.threshold,
        "variables": [_variable(variable) for variable in model.variables.values()],
        "kept": estimates.kept.tolist(),
        "theta": estimates.inference.theta.tolist(),
        "positions": estimates.index.positions.tolist(),
        "covariance": packed(covariance) if len(covariance) <= MOST_WITH_INTERVAL else None,
        "critical": margin_of_error(1.0, estimates.inference.df),
        "words": {key: spoken(text) for key, text in WORDS.items()},
    }
    note = paragraph(
        case.interval_note(model) if plain["covariance"] else NO_INTERVALS,
        say("Nothing that you enter leaves this page."),
    )
    return TEMPLATES.get_template("calculator.html").render(
        model=model,
        plain=plain,
        note=note,
        case=case,
        column_with_unit=column_with_unit,
        level_name=level_name,
    )


def _variable(variable: Variable) -> dict[str, Any]:
    name = spoken(quoted_column(variable.column))
    if isinstance(variable, Category):
        return {"name": name, "levels": len(variable.levels)}
    known = {x: getattr(variable, x) for x in ("centre", "low", "high", "fill")}
    return {"name": name, "reach": TOO_FAR * variable.scale, **known}
