"""Logistic beside linear regression, on the same folds.

`strength` is the λ of the optional linear model with L2: "cv" to let each fold choose, or None.
"""

from typing import Literal

import numpy as np

from logreg.analysis import Analysis
from logreg.analysis.calibration import reliability
from logreg.analysis.comparison import Strength
from logreg.analysis.scores import LINEAR_CLIP, LOWER_IS_BETTER, Scores
from logreg.charts import comparison as charts
from logreg.charts import theme
from logreg.charts.performance import Series, calibration
from logreg.report.blocks import Block, Cell, Chart, Details, Grid, Notice, Num, Row, Style, Text
from logreg.report.topics import performance, phrases
from logreg.wording import listed, number, percent, quoted

LOGISTIC = Series("Logistic", theme.MODEL)
LINEAR = Series("Linear", theme.LINEAR, "dash")
RIDGE = Series("Linear with L2", theme.RIDGE, "dot")
MATTERS, SLIGHT = 0.05, 0.03  # Shares of the error.
MOST_SLOPES, MOST_PATHS = 30, 6
Judgement = Literal["first", "second", "equal", "unknown"]


def _linear_models(strength: Strength | None) -> dict[Series, Strength]:
    return {LINEAR: 0.0} if strength is None else {LINEAR: 0.0, RIDGE: strength}


def _on_all_rows(analysis: Analysis, strength: Strength) -> float:
    return analysis.comparison.best if strength == "cv" else strength


def _logistic_name(analysis: Analysis) -> str:
    """With the penalty or remedy that the fitted model carries into the comparison."""
    if analysis.method == "penalized":
        return f"Logistic with L2 (λ = {number(analysis.l2)})"
    return "Logistic (Firth)" if analysis.method == "firth" else "Logistic"


def _compared(analysis: Analysis) -> tuple[str, ...]:
    if analysis.classes:
        return "accuracy", "auc", "brier", "rmse", "mae", "r2", "log_loss"
    return "r2", "rmse", "mae", "mse"


def _pair(analysis: Analysis, strength: Strength | None) -> tuple[Scores, Strength]:
    """The first model's scores, and the λ of the linear model that it is set against."""
    if analysis.classes:
        return analysis.validation.model, strength or 0.0
    return analysis.comparison.scores(0.0), strength or "cv"


def _judged(analysis: Analysis, rival: Strength, measure: str) -> Judgement:
    """ "equal" needs an interval that rules out any gap that matters."""
    gap = analysis.comparison.difference(rival, measure)
    if (gap.low > 0 or gap.high < 0) and abs(gap.value) > 1e-12:
        return "second" if (gap.value > 0) == (measure in LOWER_IS_BETTER) else "first"
    values = [
        x.value(measure) for x in (_pair(analysis, rival)[0], analysis.comparison.scores(rival))
    ]
    error = min(values) if measure in LOWER_IS_BETTER else 1 - max(values)
    return "equal" if max(-gap.low, gap.high) <= MATTERS * error + 1e-12 else "unknown"


def _in_words(analysis: Analysis, rival: Strength) -> tuple[str, str]:
    if not analysis.classes:
        first = "plain linear regression"
    elif analysis.method == "penalized":
        first = f"logistic regression with the model's L2 penalty (λ = {number(analysis.l2)})"
    else:
        first = "logistic regression" + " by Firth's method" * (analysis.method == "firth")
    if not rival:
        return first, "linear regression"
    strength = "cross-validated λ" if rival == "cv" else f"λ = {number(rival)}"
    return first, f"linear regression with L2 ({strength})"


def verdict(analysis: Analysis, strength: Strength | None = None) -> list[Block]:
    """Of the squared error, as in the table of `measures` at the same strength."""
    first, rival = _pair(analysis, strength)
    measure, names = "brier" if analysis.classes else "mse", _in_words(analysis, rival)
    errors = (first.value(measure), analysis.comparison.scores(rival).value(measure))
    shown = [Num(error, _measure(measure, bool(analysis.classes))[1]) for error in errors]
    text = f"Their squared errors on unseen rows are {shown[0]} and {shown[1]}"
    match judgement := _judged(analysis, rival, measure):
        case "equal":
            title = f"Here, {names[0]} and {names[1]} predict about equally well."
            text += "."
        case "unknown":
            title = f"These rows cannot tell whether {names[0]} or {names[1]} predicts better."
            text += ", but with other rows the gap could well go the other way."
        case _:
            better, worse = names if judgement == "first" else names[::-1]
            gain = 1 - min(errors) / max(errors)
            title = f"Here, {better} predicts {'slightly ' * (gain < SLIGHT)}better."
            text = (
                f"Its squared error on unseen rows is {percent(gain)} lower than that of {worse}."
            )
    for side, name in zip(("first", "second"), names, strict=True):
        wins = [x for x in _compared(analysis) if _judged(analysis, rival, x) == side != judgement]
        if wins:
            text += f" By {listed(phrases.MEASURES[x][0] for x in wins)}, though, {name} is better."
    if analysis.classes:
        outside = analysis.comparison.outside()[2]
        text += (
            f" Plain linear regression gives {percent(outside)} of rows an impossible chance, "
            "below 0 or above 1; logistic regression never does."
            if outside
            else " Plain linear regression's chances happen to stay between 0 and 1 on these rows."
        )
    return [Notice("note", text, title)]


def _difference(analysis: Analysis, name: str, rival: Strength) -> list[Cell]:
    """The first model minus a rival, its interval, and which is better."""
    style = _gap_style(name, bool(analysis.classes))
    words = {
        "first": LOGISTIC.name if analysis.classes else LINEAR.name,
        "second": RIDGE.name if rival else LINEAR.name,
        "equal": "about equal",
        "unknown": "cannot tell",
    }
    gap = analysis.comparison.difference(rival, name)
    return [*(Num(amount, style) for amount in gap), words[_judged(analysis, rival, name)]]


def _measure(name: str, of_chances: bool) -> tuple[str, Style]:
    """Errors of chances share one scale, so they share their decimals."""
    label, style = phrases.MEASURES[name]
    return label, "fixed3" if of_chances and style == "number" else style


def _gap_style(name: str, of_chances: bool) -> Style:
    return (
        "percent2" if name == "accuracy" else "fixed4" if of_chances or name == "r2" else "number"
    )


def measures(analysis: Analysis, strength: Strength | None) -> list[Block]:
    rival = _pair(analysis, strength)[1]
    models = {
        x.name: analysis.comparison.scores(at) for x, at in _linear_models(rival or None).items()
    }
    names, gap = _compared(analysis), "Plain minus L2"
    caption = "On rows that no model had seen, with the same folds for all."
    if analysis.classes:
        models = {_logistic_name(analysis): analysis.validation.model} | models
        gap = "Logistic minus linear" + " with L2" * bool(rival)
        caption += (
            " For accuracy, each names its likeliest class. The Brier score is the MSE of a "
            "chance. For log loss only, linear predictions had to be clipped to between "
            f"{LINEAR_CLIP:.1%} and {1 - LINEAR_CLIP:.1%}."
        )
    if analysis.task == "multiclass":
        caption += " Linear regression is one model for each class."
    rows: list[list[Cell]] = [
        [
            label,
            Num(analysis.baseline[name], style),
            *(Num(scores.value(name), style) for scores in models.values()),
            *_difference(analysis, name, rival),
        ]
        for name in names
        for label, style in [_measure(name, bool(analysis.classes))]
    ]
    after = ["95% low", "95% high", "Better"]
    header = ["Measure", "No predictors", *models, gap, *after]
    blocks: list[Block] = [Grid("Comparison with linear regression", header, rows, caption)]
    if analysis.classes and rival:
        title = "Logistic minus plain linear"

        def against_plain() -> list[Block]:
            gaps = [[phrases.MEASURES[x][0], *_difference(analysis, x, 0.0)] for x in names]
            return [Grid(title, ["Measure", "Difference", *after], gaps)]

        blocks.append(Details(title, against_plain))
    return blocks


def curves(analysis: Analysis, name: str, line: int, strength: Strength | None) -> list[Block]:
    comparison, own = analysis.comparison, analysis.effects.curve(name)
    lines = {LOGISTIC: own.estimate[line]} if analysis.classes else {}
    for series, chosen in _linear_models(strength).items():
        lines[series] = comparison.line(name, _on_all_rows(analysis, chosen))[line]
    outside = comparison.outside(line)[:2] if analysis.classes else None
    title = phrases.predicted(analysis, line)
    figure = charts.fitted_curves(name, own.x, lines, analysis.observed(name), line, title, outside)
    caption = (
        f"Each model's average prediction along {quoted(name)}, other things equal. "
        f"{phrases.DIAMONDS}"
    )
    if analysis.classes and own.x.dtype != object:
        caption += (
            " No chance can lie in the shaded zones; single rows reach them before the "
            "average does."
        )
    return [Chart(figure, caption)]


def usual_predictor(analysis: Analysis) -> str:
    """The strongest along which a curve can show."""
    variables, ranked = analysis.cases.variables, analysis.fitted.ranked
    return next(
        (x for x in ranked if getattr(variables[x], "two_valued", None) is False), ranked[0]
    )


def predictions(analysis: Analysis, line: int, strength: Strength | None) -> list[Block]:
    comparison, logistic = analysis.comparison, analysis.validation.model
    some = performance.some_entries(logistic)
    pairs = charts.predictions(
        comparison.scores(0.0).values[line, some],
        logistic.values[line, some],
        comparison.outside(line)[:2],
    )
    bins = {LOGISTIC: reliability(logistic, line)}
    bins |= {
        series: reliability(comparison.scores(own), line)
        for series, own in _linear_models(strength).items()
    }
    event = phrases.event(analysis, line)
    return [
        Row(
            [
                Chart(
                    pairs,
                    f"Each dot is a row's chance of {quoted(event)}. The models part most "
                    "near the ends.",
                    "One against the other",
                    private=True,
                ),
                Chart(
                    calibration(bins),
                    "On the dashed line, predicted chances came true as often as predicted.",
                    "Calibration of each",
                ),
            ]
        )
    ]


def slopes(analysis: Analysis, line: int) -> list[Block]:
    rows: list[list[Cell]] = []
    for name in analysis.fitted.ranked[:MOST_SLOPES]:
        if len(rows) < MOST_SLOPES:
            rows += [
                [
                    name,
                    phrases.move(effect),
                    Num(100 * effect.estimate[line]),
                    Num(100 * linear[line]),
                ]
                for effect, linear in zip(
                    analysis.effects.of(name), analysis.comparison.slopes(name), strict=True
                )
            ]
    caption = (
        f"The change in {phrases.chance(analysis, line)}, in percentage points, strongest "
        "predictors first. A linear slope is the same for every row; a logistic effect varies, "
        "and this is its average."
    )
    return [
        Grid(
            "Slopes and average effects",
            ["Predictor", "Change", "Logistic average effect", "Linear slope"],
            rows,
            caption,
        )
    ]


def ridge_path(analysis: Analysis, line: int, strength: Strength) -> list[Block]:
    comparison, chosen = analysis.comparison, _on_all_rows(analysis, strength)
    path = comparison.path[:, line if analysis.task == "multiclass" else 0, 1:]
    keys = [slot.key for slot in analysis.fitted.encoding.slots()[1:]]
    largest = {
        keys[at].column + (f": {keys[at].level}" if keys[at].level else ""): path[:, at]
        for at in np.argsort(-np.abs(path).max(axis=0))[:MOST_PATHS]
    }
    text = (
        "An L2 penalty pulls linear regression's coefficients towards zero, the more so the "
        "larger λ is. "
        f"Cross-validation picks λ = {number(comparison.best)}. Numbers are standardised first, "
        "so their units do not matter."
    )
    both = [
        Chart(
            charts.coefficient_paths(comparison.grid, largest, chosen),
            "The largest coefficients. The dashed line is the λ in use.",
            "Coefficients",
        ),
        Chart(
            charts.error_path(comparison.grid, comparison.held_out_errors, chosen),
            "Too strong a penalty flattens the model, and the error rises.",
            "Error on unseen rows",
        ),
    ]
    return [Text(text), Row(both)]


def family() -> list[Block]:
    rows = [
        ["The task", "Give the chance of a class, and classify", "Predict an amount"],
        ["The outcome", "One of two or more classes", "A number"],
        [
            "Assumed distribution",
            "Given the predictors, each row is an independent draw with its own chance "
            "(Bernoulli, or categorical)",
            "Given the predictors, independent errors of equal spread. Normal errors matter only "
            "to small-sample intervals; no column need be normal",
        ],
        ["What is linear", "The log-odds", "The mean of the outcome"],
        [
            "A coefficient means",
            "One unit more multiplies the odds by exp(coefficient)",
            "One unit more adds the coefficient to the prediction",
        ],
    ]
    caption = (
        "Both are generalised linear models: a weighted sum of the predictors, tied to the "
        "outcome's mean by a link. "
        "Linear regression uses the sum as it is; logistic regression bends it to stay "
        "between 0 and 1."
    )
    return [
        Grid("How the two differ", ["", "Logistic regression", "Linear regression"], rows, caption)
    ]


def overview(analysis: Analysis) -> list[Block]:
    line, tables = phrases.lines(analysis)[0], measures(analysis, "cv")
    return [
        *verdict(analysis, "cv"),
        *curves(analysis, usual_predictor(analysis), line, "cv"),
        *(x for own in tables for x in (own.build() if isinstance(own, Details) else [own])),
    ]
