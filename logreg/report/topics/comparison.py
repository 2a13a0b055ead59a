"""Logistic beside linear regression, on the same folds.

`strength` is the λ of the optional linear model with L2: "cv" to let each fold choose, or None.
"""

import numpy as np

from logreg.analysis import Analysis
from logreg.analysis.calibration import reliability
from logreg.analysis.comparison import Strength
from logreg.analysis.scores import LINEAR_CLIP, LOWER_IS_BETTER, Estimate
from logreg.charts import comparison as charts
from logreg.charts import theme
from logreg.charts.performance import Series, calibration
from logreg.report.blocks import Block, Cell, Chart, Details, Grid, Notice, Num, Row, Style, Text
from logreg.report.topics import performance, phrases
from logreg.wording import number, percent, quoted

LOGISTIC = Series("Logistic", theme.MODEL)
LINEAR = Series("Linear", theme.LINEAR, "dash")
RIDGE = Series("Linear with L2", theme.RIDGE, "dot")
NEGLIGIBLE = 0.005  # Of the squared error.
MOST_SLOPES, MOST_PATHS = 30, 6


def _linear_models(strength: Strength | None) -> dict[Series, Strength]:
    return {LINEAR: 0.0} if strength is None else {LINEAR: 0.0, RIDGE: strength}


def _on_all_rows(analysis: Analysis, strength: Strength) -> float:
    return analysis.comparison.best if strength == "cv" else strength


def _winner(difference: Estimate, measure: str) -> int | None:
    """0 for the first of the pair, 1 for the second, None if the rows cannot tell."""
    if difference.low <= 0 <= difference.high or abs(difference.value) < 1e-12:
        return None
    return int((difference.value > 0) == (measure in LOWER_IS_BETTER))


def verdict(analysis: Analysis) -> list[Block]:
    comparison = analysis.comparison
    rival: Strength
    if analysis.classes:
        names = ("logistic regression", "linear regression")
        first, rival, measure = analysis.validation.model, 0.0, "brier"
    else:
        names = ("plain linear regression", "linear regression with L2")
        first, rival, measure = comparison.scores(0.0), "cv", "mse"
    errors = (first.value(measure), comparison.scores(rival).value(measure))
    winner = _winner(comparison.difference(rival, measure, 0.5), measure)
    gain = 1 - min(errors) / max(*errors, 1e-300)
    if winner is None or gain < NEGLIGIBLE:
        title = f"{names[0].capitalize()} and {names[1]} predict about equally well here."
        text = (
            f"Their squared errors on unseen rows are {number(errors[0])} and {number(errors[1])}."
        )
    else:
        title = f"{names[winner].capitalize()} predicts {'slightly ' * (gain < 0.03)}better here."
        text = (
            f"Its squared error on unseen rows is {percent(gain)} lower than that of "
            f"{names[1 - winner]}."
        )
    if analysis.classes:
        outside = comparison.outside()[2]
        text += (
            f" Linear regression gives {percent(outside)} of rows an impossible chance, below 0 "
            "or above 1; logistic regression never does."
            if outside
            else " Linear regression's chances happen to stay between 0 and 1 on these rows."
        )
    return [Notice("note", text, title)]


def _difference(analysis: Analysis, name: str, rival: Series, strength: Strength) -> list[Cell]:
    """The first model minus a rival, its interval, and which is better."""
    gap = analysis.comparison.difference(
        strength, name, analysis.settings.threshold if name == "accuracy" else 0.5
    )
    winner, style = _winner(gap, name), _gap_style(name, bool(analysis.classes))
    names = (LOGISTIC.name if analysis.classes else LINEAR.name, rival.name)
    return [
        *(Num(amount, style) for amount in gap),
        "no clear gap" if winner is None else names[winner],
    ]


def _measure(name: str, of_chances: bool) -> tuple[str, Style]:
    """Errors of chances share one scale, so they share their decimals."""
    label, style = phrases.MEASURES[name]
    return label, "fixed3" if of_chances and style == "number" else style


def _gap_style(name: str, of_chances: bool) -> Style:
    return (
        "percent2" if name == "accuracy" else "fixed4" if of_chances or name == "r2" else "number"
    )


def measures(analysis: Analysis, strength: Strength | None) -> list[Block]:
    rivals = _linear_models(strength)
    models = {series.name: analysis.comparison.scores(own) for series, own in rivals.items()}
    if analysis.classes:
        names = ["accuracy", "auc", "brier", "rmse", "mae", "r2", "log_loss"]
        models = {LOGISTIC.name: analysis.validation.model} | models
        rival, gap = LINEAR, "Logistic minus linear"
    else:
        names, rival, gap = ["r2", "rmse", "mae", "mse"], RIDGE, "Plain minus L2"
    rows: list[list[Cell]] = [
        [
            label,
            Num(analysis.baseline[name], style),
            *(Num(own.value(name, analysis.settings.threshold), style) for own in models.values()),
            *_difference(analysis, name, rival, rivals.get(rival, "cv")),
        ]
        for name in names
        for label, style in [_measure(name, bool(analysis.classes))]
    ]
    caption = "On rows that no model had seen, with the same folds for all."
    if analysis.classes:
        caption += (
            " The Brier score is the MSE of a chance. For log loss only, linear predictions had to "
            f"be clipped to between {LINEAR_CLIP:.1%} and {1 - LINEAR_CLIP:.1%}."
        )
    if analysis.task == "multiclass":
        caption += " Linear regression is one model for each class."
    after = ["95% low", "95% high", "Better"]
    header = ["Measure", "No predictors", *models, gap, *after]
    blocks: list[Block] = [Grid("Comparison with linear regression", header, rows, caption)]
    if analysis.classes and strength is not None:
        title = "Logistic minus linear with L2"

        def against_ridge() -> list[Block]:
            gaps = [
                [phrases.MEASURES[x][0], *_difference(analysis, x, RIDGE, strength)] for x in names
            ]
            return [Grid(title, ["Measure", "Difference", *after], gaps)]

        blocks.append(Details(title, against_ridge))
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
        *verdict(analysis),
        *curves(analysis, usual_predictor(analysis), line, "cv"),
        *(x for own in tables for x in (own.build() if isinstance(own, Details) else [own])),
    ]
