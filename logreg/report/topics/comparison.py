"""Logistic beside linear regression, on the same folds.

`strength` is the λ of the optional linear model with L2: "cv" to let each fold choose, or None.
"""

from logreg.analysis import Analysis
from logreg.analysis.comparison import Strength
from logreg.analysis.scores import LINEAR_CLIP
from logreg.messages import paragraph, say
from logreg.report.blocks import Block, Cell, Details, Grid, Notice, Num, Style
from logreg.report.topics import model_comparison, phrases, selection_words
from logreg.report.topics.comparison_views import (
    LINEAR,
    LOGISTIC,
    RIDGE,
    curves,
    linear_models,
    usual_predictor,
)
from logreg.wording import listed, number, percent, quoted

SLIGHT = 0.03  # Of the error.
NOT_FOR_MATCHED = say(
    "Linear regression is not compared here, because a matched study gives no chances for it to "
    "predict."
)


def _logistic_name(analysis: Analysis) -> str:
    """With the penalty or remedy that the fitted model carries into the comparison."""
    if selection_words.penalty(analysis):
        return say("Logistic with L1") if analysis.settings.l1 else say("Logistic (Predict)")
    if analysis.method == "penalized":
        return say("Logistic with L2 (λ = {l2})", l2=number(analysis.l2))
    return say("Logistic (Firth)") if analysis.method == "firth" else say("Logistic")


def _compared(analysis: Analysis) -> tuple[str, ...]:
    if analysis.is_ordered:
        return "concordance", "mse", "rmse", "mae", "r2"
    if analysis.classes:
        return "accuracy", "auc", "brier", "rmse", "mae", "r2", "log_loss"
    return "r2", "rmse", "mae", "mse"


def _rival(analysis: Analysis, strength: Strength | None) -> Strength:
    """The λ of the linear model that the first is set against."""
    return strength or (0.0 if analysis.classes else "cv")


def _in_words(analysis: Analysis, rival: Strength) -> tuple[str, str]:
    if not analysis.classes:
        first = say("plain linear regression")
    elif penalty := selection_words.penalty(analysis):
        first = say("logistic regression with {penalty}", penalty=penalty)
    elif analysis.method == "penalized":
        first = say(
            "logistic regression with the model's L2 penalty (λ = {l2})", l2=number(analysis.l2)
        )
    elif analysis.method == "firth":
        first = say("logistic regression by Firth's method")
    elif analysis.is_ordered:
        first = say("ordinal logistic regression")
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


def _as_ranks(analysis: Analysis) -> str:
    """What it costs to treat ordered classes as numbers."""
    most, outside = len(analysis.classes), analysis.comparison.outside()[2]
    return paragraph(
        say(
            "Linear regression treats the classes as the numbers 1 to {most}, so it takes every "
            "step between them to be the same size, and gives no chance of each class.",
            most=most,
        ),
        say(
            "Without a penalty, it also puts {share} of {rows} off the scale, below 1 or above "
            "{most}.",
            share=percent(outside),
            most=most,
        )
        if outside
        else None,
    )


def verdict(analysis: Analysis, strength: Strength | None = None) -> list[Block]:
    """Of the squared error, as in the table of `measures` at the same strength."""
    if not analysis.has_predictions:
        return [Notice("note", NOT_FOR_MATCHED)]
    first, rival = analysis.comparison.first, _rival(analysis, strength)
    measure, names = (
        "brier" if "brier" in _compared(analysis) else "mse",
        _in_words(analysis, rival),
    )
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
            parts = {"measures": listed(phrases.MEASURES[x][0] for x in wins), "model": name}
            sentences.append(
                say("By {measures}, though, {model} is slightly better.", **parts)
                if max(analysis.comparison.gain(rival, x) for x in wins) < SLIGHT
                else say("By {measures}, though, {model} is better.", **parts)
            )
    if analysis.classes:
        sentences.append((_as_ranks if analysis.is_ordered else _impossible_chances)(analysis))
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


def _measure(name: str, of_classes: bool) -> tuple[str, Style]:
    """Errors of chances, or of ranks, share one scale, so they share their decimals."""
    label, style = phrases.MEASURES[name]
    return label, "fixed3" if of_classes and style == "number" else style


def _gap_style(name: str, of_classes: bool) -> Style:
    if name == "accuracy":
        return "percent2"
    return "fixed4" if of_classes or name == "r2" else "number"


def _how_measured(analysis: Analysis) -> str:
    sentences = [say("On {rows} that no model had seen, with the same folds for all.")]
    if analysis.is_ordered:
        sentences.append(
            say(
                "Errors are in steps of the scale, from 1 for {lowest} to {most} for {highest}. "
                "Logistic regression predicts the average step that its chances imply.",
                lowest=quoted(phrases.class_name(analysis, 0)),
                highest=quoted(phrases.class_name(analysis, -1)),
                most=len(analysis.classes),
            )
        )
    elif analysis.classes:
        sentences.append(
            say(
                "For accuracy, each names its likeliest class. The Brier score is the MSE of a "
                "chance. For log loss only, linear predictions had to be clipped to between "
                "{low:.1%} and {high:.1%}.",
                low=LINEAR_CLIP,
                high=1 - LINEAR_CLIP,
            )
        )
        if analysis.task == "multiclass":
            sentences.append(say("Linear regression is one model for each class."))
    return paragraph(*sentences, model_comparison.by_design(analysis))


def measures(analysis: Analysis, strength: Strength | None) -> list[Block]:
    rival = _rival(analysis, strength)
    models = {
        x.name: analysis.comparison.scores(at) for x, at in linear_models(rival or None).items()
    }
    names, gap = _compared(analysis), say("Plain minus L2")
    if analysis.classes:
        models = {_logistic_name(analysis): analysis.comparison.first} | models
        gap = say("Logistic minus linear with L2") if rival else say("Logistic minus linear")
    rows: list[list[Cell]] = [
        [
            label,
            Num(analysis.comparison.baseline.value(name), style),
            *(Num(scores.value(name), style) for scores in models.values()),
            *_difference(analysis, name, rival),
        ]
        for name in names
        for label, style in [_measure(name, bool(analysis.classes))]
    ]
    after = [phrases.LOW, phrases.HIGH, say("Better")]
    header = [say("Measure"), say("No predictors"), *models, gap, *after]
    blocks: list[Block] = [
        Grid(say("Comparison with linear regression"), header, rows, _how_measured(analysis))
    ]
    if analysis.classes and rival:
        title = say("Logistic minus plain linear")

        def against_plain() -> list[Block]:
            gaps = [[phrases.MEASURES[x][0], *_difference(analysis, x, 0.0)] for x in names]
            return [Grid(title, [say("Measure"), say("Difference"), *after], gaps)]

        blocks.append(Details(title, against_plain))
    return blocks


def overview(analysis: Analysis) -> list[Block]:
    return [*_with_linear(analysis), *model_comparison.overview(analysis)]


def _with_linear(analysis: Analysis) -> list[Block]:
    if not analysis.has_predictions:
        return verdict(analysis)
    output, tables = analysis.comparison.family.outputs[0], measures(analysis, "cv")
    return [
        *verdict(analysis, "cv"),
        *curves(analysis, usual_predictor(analysis), output, "cv"),
        *(
            x
            for block in tables
            for x in (block.build() if isinstance(block, Details) else [block])
        ),
    ]
