"""Logistic beside linear regression, on the same folds.

`strength` is the λ of the optional linear model with L2: "cv" to let each fold choose, or None.
"""

import numpy as np

from logreg.analysis import Analysis
from logreg.analysis.calibration import reliability
from logreg.analysis.comparison import Strength
from logreg.analysis.scores import LINEAR_CLIP
from logreg.charts import comparison as charts
from logreg.charts import theme
from logreg.charts.performance import Series, calibration
from logreg.messages import column, paragraph, say
from logreg.report.blocks import Block, Cell, Chart, Details, Grid, Notice, Num, Row, Style, Text
from logreg.report.glossary import term
from logreg.report.topics import performance, phrases
from logreg.report.topics.coefficient_names import coefficient_names
from logreg.wording import listed, number, percent, quoted, quoted_column

LOGISTIC = Series(say("Logistic"), theme.MODEL)
LINEAR = Series(say("Linear"), theme.LINEAR, "dash")
RIDGE = Series(say("Linear with L2"), theme.RIDGE, "dot")
SLIGHT = 0.03  # Of the error.
MOST_SLOPES, MOST_PATHS = 30, 6


def _linear_models(strength: Strength | None) -> dict[Series, Strength]:
    return {LINEAR: 0.0} if strength is None else {LINEAR: 0.0, RIDGE: strength}


def _on_all_rows(analysis: Analysis, strength: Strength) -> float:
    return analysis.comparison.best if strength == "cv" else strength


def _logistic_name(analysis: Analysis) -> str:
    """With the penalty or remedy that the fitted model carries into the comparison."""
    if analysis.method == "penalized":
        return say("Logistic with L2 (λ = {l2})", l2=number(analysis.l2))
    return say("Logistic (Firth)") if analysis.method == "firth" else say("Logistic")


def _compared(analysis: Analysis) -> tuple[str, ...]:
    if analysis.classes:
        return "accuracy", "auc", "brier", "rmse", "mae", "r2", "log_loss"
    return "r2", "rmse", "mae", "mse"


def _rival(analysis: Analysis, strength: Strength | None) -> Strength:
    """The λ of the linear model that the first is set against."""
    return strength or (0.0 if analysis.classes else "cv")


def _in_words(analysis: Analysis, rival: Strength) -> tuple[str, str]:
    if not analysis.classes:
        first = say("plain linear regression")
    elif analysis.method == "penalized":
        first = say(
            "logistic regression with the model's L2 penalty (λ = {l2})", l2=number(analysis.l2)
        )
    elif analysis.method == "firth":
        first = say("logistic regression by Firth's method")
    else:
        first = say("logistic regression")
    if not rival:
        return first, say("linear regression")
    if rival == "cv":
        return first, say("linear regression with L2 (cross-validated λ)")
    return first, say("linear regression with L2 (λ = {l2})", l2=number(rival))


def _winner(better: str, worse: str, gain: float) -> tuple[str, str]:
    title = (
        say("Here, {model} predicts slightly better.", model=better)
        if gain < SLIGHT
        else say("Here, {model} predicts better.", model=better)
    )
    return title, say(
        "Its squared error on unseen {rows} is {gain} lower than that of {model}.",
        gain=percent(gain),
        model=worse,
    )


def _impossible_chances(analysis: Analysis) -> str:
    if outside := analysis.comparison.outside()[2]:
        return say(
            "Plain linear regression gives {share} of {rows} an impossible chance, below 0 or "
            "above 1; logistic regression never does.",
            share=percent(outside),
        )
    return say("Plain linear regression's chances happen to stay between 0 and 1 on these {rows}.")


def verdict(analysis: Analysis, strength: Strength | None = None) -> list[Block]:
    """Of the squared error, as in the table of `measures` at the same strength."""
    first, rival = analysis.comparison.first, _rival(analysis, strength)
    measure, names = "brier" if analysis.classes else "mse", _in_words(analysis, rival)
    errors = (first.value(measure), analysis.comparison.scores(rival).value(measure))
    one, other = (str(Num(x, _measure(measure, bool(analysis.classes))[1])) for x in errors)
    models = {"first": names[0], "second": names[1]}
    match judgement := analysis.comparison.judge(rival, measure):
        case "equal":
            title = say("Here, {first} and {second} predict about equally well.", **models)
            text = say(
                "Their squared errors on unseen {rows} are {one} and {other}.", one=one, other=other
            )
        case "unknown":
            title = say(
                "These {rows} cannot tell whether {first} or {second} predicts better.", **models
            )
            text = say(
                "Their squared errors on unseen {rows} are {one} and {other}, but with other "
                "{rows} the gap could go the other way.",
                one=one,
                other=other,
            )
        case _:
            better, worse = names if judgement == "first" else names[::-1]
            title, text = _winner(better, worse, analysis.comparison.gain(rival, measure))
    sentences = [text]
    for side, name in models.items():
        wins = [
            x
            for x in _compared(analysis)
            if analysis.comparison.judge(rival, x) == side != judgement
        ]
        if wins:
            sentences.append(
                say(
                    "By {measures}, though, {model} is better.",
                    measures=listed(phrases.MEASURES[x][0] for x in wins),
                    model=name,
                )
            )
    if analysis.classes:
        sentences.append(_impossible_chances(analysis))
    return [Notice("note", paragraph(*sentences), title)]


def _difference(analysis: Analysis, name: str, rival: Strength) -> list[Cell]:
    """The first model minus a rival, its interval, and which is better."""
    style = _gap_style(name, bool(analysis.classes))
    words = {
        "first": LOGISTIC.name if analysis.classes else LINEAR.name,
        "second": RIDGE.name if rival else LINEAR.name,
        "equal": say("about equal"),
        "unknown": say("cannot tell"),
    }
    gap = analysis.comparison.difference(rival, name)
    return [*(Num(figure, style) for figure in gap), words[analysis.comparison.judge(rival, name)]]


def _measure(name: str, of_chances: bool) -> tuple[str, Style]:
    """Errors of chances share one scale, so they share their decimals."""
    label, style = phrases.MEASURES[name]
    return label, "fixed3" if of_chances and style == "number" else style


def _gap_style(name: str, of_chances: bool) -> Style:
    return (
        "percent2" if name == "accuracy" else "fixed4" if of_chances or name == "r2" else "number"
    )


def measures(analysis: Analysis, strength: Strength | None) -> list[Block]:
    rival = _rival(analysis, strength)
    models = {
        x.name: analysis.comparison.scores(at) for x, at in _linear_models(rival or None).items()
    }
    names, gap = _compared(analysis), say("Plain minus L2")
    caption = [say("On {rows} that no model had seen, with the same folds for all.")]
    if analysis.classes:
        models = {_logistic_name(analysis): analysis.validation.model} | models
        gap = say("Logistic minus linear with L2") if rival else say("Logistic minus linear")
        caption.append(
            say(
                "For accuracy, each names its likeliest class. The Brier score is the MSE of a "
                "chance. For log loss only, linear predictions had to be clipped to between "
                "{low:.1%} and {high:.1%}.",
                low=LINEAR_CLIP,
                high=1 - LINEAR_CLIP,
            )
        )
    if analysis.task == "multiclass":
        caption.append(say("Linear regression is one model for each class."))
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
    after = [phrases.LOW, phrases.HIGH, say("Better")]
    header = [say("Measure"), say("No predictors"), *models, gap, *after]
    blocks: list[Block] = [
        Grid(say("Comparison with linear regression"), header, rows, paragraph(*caption))
    ]
    if analysis.classes and rival:
        title = say("Logistic minus plain linear")

        def against_plain() -> list[Block]:
            gaps = [[phrases.MEASURES[x][0], *_difference(analysis, x, 0.0)] for x in names]
            return [Grid(title, [say("Measure"), say("Difference"), *after], gaps)]

        blocks.append(Details(title, against_plain))
    return blocks


def curves(analysis: Analysis, name: str, output: int, strength: Strength | None) -> list[Block]:
    comparison, curve = analysis.comparison, analysis.effects.curve(name)
    lines = {LOGISTIC: curve.estimate[output]} if analysis.classes else {}
    for series, chosen in _linear_models(strength).items():
        lines[series] = comparison.line(name, _on_all_rows(analysis, chosen))[output]
    outside = comparison.outside(output)[:2] if analysis.classes else None
    title = phrases.predicted(analysis, output)
    figure = charts.fitted_curves(
        name, curve.x, lines, analysis.observed(name), output, title, outside
    )
    guide = say(
        "Each model's average prediction along {column}, other things equal.",
        column=quoted_column(name),
    )
    zones = say(
        "No chance can lie in the shaded zones; single {rows} reach them before the average does."
    )
    has_zones = analysis.classes and curve.x.dtype != object
    return [Chart(figure, paragraph(guide, phrases.DIAMONDS, zones if has_zones else None))]


def usual_predictor(analysis: Analysis) -> str:
    """The strongest along which a curve can show."""
    variables, ranked = analysis.cases.variables, analysis.ranked
    return next(
        (x for x in ranked if getattr(variables[x], "two_valued", None) is False), ranked[0]
    )


def predictions(analysis: Analysis, output: int, strength: Strength | None) -> list[Block]:
    comparison, logistic = analysis.comparison, analysis.validation.model
    some = performance.some_entries(logistic)
    pairs = charts.predictions(
        comparison.scores(0.0).values[output, some],
        logistic.values[output, some],
        comparison.outside(output)[:2],
    )
    bins = {LOGISTIC: reliability(logistic, output)}
    bins |= {
        series: reliability(comparison.scores(chosen), output)
        for series, chosen in _linear_models(strength).items()
    }
    event = phrases.event(analysis, output)
    return [
        Row(
            [
                Chart(
                    pairs,
                    say(
                        "Each dot is one {row}'s chance of {event}. The models part most near the "
                        "ends.",
                        event=quoted(event),
                    ),
                    say("One against the other"),
                    private=True,
                ),
                Chart(
                    calibration(bins),
                    say("On the dashed line, predicted chances came true as often as predicted."),
                    say("Calibration of each"),
                ),
            ]
        )
    ]


def slopes(analysis: Analysis, output: int) -> list[Block]:
    rows: list[list[Cell]] = []
    for name in analysis.ranked[:MOST_SLOPES]:
        if len(rows) < MOST_SLOPES:
            rows += [
                [
                    column(name),
                    phrases.move(effect),
                    Num(100 * effect.estimate[output]),
                    Num(100 * linear[output]),
                ]
                for effect, linear in zip(
                    analysis.effects.of(name), analysis.comparison.slopes(name), strict=True
                )
            ]
    caption = say(
        "The change in {chance}, in percentage points, strongest predictors first. A linear slope "
        "is the same for every {row}; a logistic effect varies, and this is its average.",
        chance=phrases.chance(analysis, output),
    )
    return [
        Grid(
            say("Slopes and average effects"),
            [term("predictor"), say("Change"), say("Logistic average effect"), say("Linear slope")],
            rows,
            caption,
        )
    ]


def ridge_path(analysis: Analysis, output: int, strength: Strength) -> list[Block]:
    comparison, chosen = analysis.comparison, _on_all_rows(analysis, strength)
    path = comparison.path[:, output if analysis.task == "multiclass" else 0, 1:]
    encoding = analysis.encoding
    names = coefficient_names(encoding)
    keys = [names[slot.key] for slot in encoding.slots()[1:]]
    largest = {}
    for at in np.argsort(-np.abs(path).max(axis=0))[:MOST_PATHS]:
        name, code = keys[at]
        largest[phrases.with_value(name, code) if code else name] = path[:, at]
    text = say(
        "An L2 penalty pulls linear regression's coefficients towards zero, the more so the "
        "larger λ is. Cross-validation picks λ = {l2}. Numbers are standardised first, so their "
        "units do not matter.",
        l2=number(comparison.best),
    )
    both = [
        Chart(
            charts.coefficient_paths(comparison.grid, largest, chosen),
            say("The largest coefficients. The dashed line is the λ in use."),
            say("Coefficients"),
        ),
        Chart(
            charts.error_path(comparison.grid, comparison.held_out_errors, chosen),
            say("Too strong a penalty flattens the model, and the error rises."),
            say("Error on unseen {rows}"),
        ),
    ]
    return [Text(text), Row(both)]


def family() -> list[Block]:
    rows = [
        [
            say("The task"),
            say("Give the chance of a class, and classify"),
            say("Predict an amount"),
        ],
        [say("The outcome"), say("One of two or more classes"), say("A number")],
        [
            say("Assumed distribution"),
            say(
                "Given the predictors, each {row} is an independent draw with its own chance "
                "(Bernoulli, or categorical)"
            ),
            say(
                "Given the predictors, independent errors of equal spread. Normal errors matter "
                "only to small-sample intervals; no column need be normal"
            ),
        ],
        [say("What is linear"), say("The log-odds"), say("The mean of the outcome")],
        [
            say("A coefficient means"),
            say("One unit more multiplies the odds by exp(coefficient)"),
            say("One unit more adds the coefficient to the prediction"),
        ],
    ]
    caption = say(
        "Both are generalised linear models: a weighted sum of the predictors, tied to the "
        "outcome's mean by a link. "
        "Linear regression uses the sum as it is; logistic regression bends it to stay "
        "between 0 and 1."
    )
    return [
        Grid(
            say("How the two differ"),
            ["", term("logistic_regression"), term("linear_regression")],
            rows,
            caption,
        )
    ]


def overview(analysis: Analysis) -> list[Block]:
    output, tables = phrases.outputs(analysis)[0], measures(analysis, "cv")
    return [
        *verdict(analysis, "cv"),
        *curves(analysis, usual_predictor(analysis), output, "cv"),
        *(
            x
            for block in tables
            for x in (block.build() if isinstance(block, Details) else [block])
        ),
    ]
