"""How well the model predicts rows that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logreg.analysis import Analysis
from logreg.analysis.calibration import reliability
from logreg.analysis.decisions import Capacity, Curves, Rates, confusion
from logreg.analysis.observed import binned, histogram
from logreg.analysis.scores import Scores
from logreg.charts import general, theme
from logreg.charts import performance as charts
from logreg.charts.performance import Series
from logreg.design.labels import (
    ROWS,
)
from logreg.design.sampling import Sampling
from logreg.messages import paragraph, say, say_count
from logreg.report.blocks import Block, Cell, Chart, Figure, Figures, Grid, Notice, Num, Row, Text
from logreg.report.glossary import term
from logreg.report.topics import phrases
from logreg.wording import number, percent, quoted

MOST_POINTS = 1500


def class_series(analysis: Analysis) -> dict[int, Series]:
    if analysis.task != "multiclass":
        return {phrases.outputs(analysis)[0]: Series(say("Model"), theme.MODEL)}
    return {
        output: Series(label, theme.class_colour(output), theme.DASHES[output % 4])
        for output, label in enumerate(
            phrases.class_names(analysis.settings.outcome, analysis.classes)
        )
    }


def some_entries(scores: Scores) -> slice:
    """Few enough to draw, from the first repeat."""
    _, end, _ = scores.entries.repeats[0].indices(len(scores.entries.rows))
    return slice(0, end, end // MOST_POINTS + 1)


def _in_counts(counts: np.ndarray, rates: Rates, label: str, threshold: float) -> str:
    flagged, parts = counts[:, 1].sum(), {"threshold": percent(threshold), "level": quoted(label)}
    if round(flagged) == 0:
        return say(
            "At a threshold of {threshold}, no {row} is flagged as {level}, so all are missed. "
            "Try a lower one.",
            **parts,
        )
    return paragraph(
        say_count(
            "At a threshold of {threshold}, {count} {row} of {total:,.0f} is flagged.",
            "At a threshold of {threshold}, {count} {rows} of {total:,.0f} are flagged.",
            flagged,
            total=counts.sum(),
            **parts,
        ),
        say(
            "Of 100 flagged, {right:.0f} really are {level}; {missed:.0f} of every 100 that are "
            "{level} are missed.",
            right=100 * rates.precision[1],
            missed=100 * (1 - rates.recall[1]),
            **parts,
        ),
    )


def decisions(scores: Scores, classes: Sequence[str], threshold: float) -> list[Block]:
    """What acting on the predictions would do. `classes` holds their names, to show."""
    counts = confusion(scores, threshold)
    rates = Rates.of(counts)
    actual, precision, recall, f1, accuracy, guessing = rates
    commonest = {
        "level": quoted(classes[int(actual.argmax())]),
        "share": percent(guessing),
    }
    caption = say(
        "{Rows} by their real and predicted class. Correct predictions lie on the diagonal.",
        Rows=ROWS,
    )
    if (repeats := len(scores.entries.repeats)) > 1:
        caption = paragraph(
            caption, say("These are the rounded means of {count} splits into folds.", count=repeats)
        )
    matrix = Chart(charts.confusion(counts, classes), caption, say("Confusion matrix"))
    if len(classes) > 2:
        rows: list[list[Cell]] = [
            [
                label,
                Num(actual[at], "count"),
                Num(precision[at], "percent"),
                Num(recall[at], "percent"),
                Num(f1[at], "fixed2"),
                Num(scores.class_auc(at), "fixed2") if actual[at] else "",
            ]
            for at, label in enumerate(classes)
        ]
        grid = Grid(
            say("Each class against the rest"),
            [say("Class"), ROWS, term("precision"), term("recall"), term("f1"), term("auc")],
            rows,
        )
        return [
            Text(
                say(
                    "Naming the likeliest class is right for {accuracy} of {rows}; always "
                    "guessing {level} gets {share}.",
                    accuracy=percent(accuracy),
                    **commonest,
                )
            ),
            matrix,
            grid,
        ]
    rows = [
        [
            term("precision"),
            Num(precision[1], "percent") if counts[:, 1].any() else "–",
            say("of the flagged are right"),
        ],
        [
            term("recall"),
            Num(recall[1], "percent"),
            say("of {level} are caught", level=quoted(classes[1])),
        ],
        [
            term("specificity"),
            Num(recall[0], "percent"),
            say("of {level} are left alone", level=quoted(classes[0])),
        ],
        [term("f1"), Num(f1[1], "fixed2"), say("blends precision and recall")],
        [
            term("accuracy"),
            Num(accuracy, "percent"),
            say("always guessing {level} gets {share}", **commonest),
        ],
    ]
    grid = Grid(say("At the threshold"), [say("Measure"), say("Value"), say("Meaning")], rows)
    return [Text(_in_counts(counts, rates, classes[1], threshold)), Row([matrix, grid])]


def held_out_decisions(analysis: Analysis) -> list[Block]:
    classes = phrases.class_names(analysis.settings.outcome, analysis.classes)
    return decisions(analysis.validation.model, classes, analysis.settings.threshold)


def capacity(found: Capacity, limit: int) -> list[Block]:
    """How near a threshold comes to flagging `limit` of the model's own rows."""
    flagged, after = (
        phrases.row_count(found.flagged),
        say("The figures below are from unseen {rows}."),
    )
    if found.flagged == limit:
        text = say("This threshold flags {flagged} of your table.", flagged=flagged)
        return [Text(paragraph(text, after), aside=True)]
    text = (
        say(
            "The likeliest {flagged} all have the same chance, so it flags them all.",
            flagged=flagged,
        )
        if found.flagged > limit
        else say(
            "It flags {flagged}: the next {tied:,.0f} all have the same chance.",
            flagged=flagged,
            tied=found.tied,
        )
    )
    advice = say("For a list of exactly {limit:,}, use Many rows on the Predict page.", limit=limit)
    title = say("Ties allow no threshold that flags exactly {limit:,}.", limit=limit)
    return [Notice("warning", paragraph(text, advice, after), title)]


def _curves(analysis: Analysis) -> tuple[dict[Series, Curves], float | None]:
    curves = {series: analysis.curves(output) for output, series in class_series(analysis).items()}
    return curves, analysis.settings.threshold if analysis.task == "binary" else None


def ranking(analysis: Analysis) -> list[Block]:
    auc, (curves, threshold) = analysis.validation.model.estimate("auc"), _curves(analysis)
    shown, span = phrases.score(auc)
    pair = (
        say("one {row} with {event} and one without", event=quoted(phrases.event(analysis, 1)))
        if analysis.event
        else say("one {row} of a class and one of another")
    )
    text = say(
        "Given {pair}, the model puts them in the right order {share} of the time. That is the "
        "AUC, {auc} ({interval}); guessing gets 0.5.",
        pair=pair,
        share=percent(auc.value),
        auc=str(shown),
        interval=span,
    )
    return [
        Text(text),
        Row(
            [
                Chart(
                    charts.roc(curves, threshold),
                    say("Each point is a threshold. Nearer the top left is better."),
                    say("ROC curve"),
                ),
                Chart(
                    charts.precision_recall(curves, threshold),
                    say("Catching more makes more flags wrong. Higher is better."),
                    say("Precision and recall"),
                ),
            ]
        ),
    ]


def gains(analysis: Analysis) -> list[Block]:
    curves, threshold = _curves(analysis)
    blocks: list[Block] = []
    if analysis.event:
        caught = analysis.curves(1).caught(0.1)
        text = say(
            "The likeliest tenth of the {rows} holds {share} of those with {event}: {lift} times "
            "as many as a random tenth.",
            share=percent(caught),
            event=quoted(phrases.event(analysis, 1)),
            lift=number(analysis.curves(1).lift(0.1), 2),
        )
        blocks.append(Text(text))
    both = [
        Chart(
            charts.gains(curves, threshold),
            say("How many are caught by acting on the likeliest {rows} first."),
            say("Gains"),
        ),
        Chart(
            charts.lift(curves),
            say("How many times more common it is among the flagged {rows} than among all."),
            say("Lift"),
        ),
    ]
    return [*blocks, Row(both)]


def calibration_chart(analysis: Analysis) -> Chart:
    bins = {
        series: reliability(analysis.validation.model, output)
        for output, series in class_series(analysis).items()
    }
    caption = say(
        "{Rows} are grouped by their predicted chance. On the dashed line, it came true as often "
        "as predicted.",
        Rows=ROWS,
    )
    return Chart(charts.calibration(bins), caption, say("Calibration"))


def calibration(analysis: Analysis) -> list[Block]:
    rows: list[list[Cell]] = [
        [
            phrases.event(analysis, output),
            Num(found.slope, "fixed2"),
            Num(found.intercept, "fixed2"),
        ]
        for output in phrases.outputs(analysis)
        for found in [analysis.calibration(output)]
    ]
    caption = say(
        "A slope of 1 and an intercept of 0 are ideal. A slope below 1 means too extreme; above "
        "1, too timid."
    )
    grid = Grid(
        say("Calibration"),
        [say("Chance of"), term("calibration_slope"), term("calibration_intercept")],
        rows,
        caption,
    )
    return [Row([calibration_chart(analysis), grid])]


def residuals(analysis: Analysis) -> list[Block]:
    scores = analysis.validation.model
    predicted, errors, some = scores.values[0], scores.residuals()[0], some_entries(scores)
    weights = scores.entries.weights
    means = binned(
        predicted, np.vstack([scores.entries.target, errors]), Sampling(len(errors), weights)
    )
    scatter = charts.residuals(predicted[some], errors[some], replace(means, means=means.means[1:]))
    spread = general.histogram(histogram(errors, weights, 30), say("Residual"))
    trend = charts.calibration({Series(say("Model"), theme.MODEL): means}, is_chance=False)
    return [
        Chart(
            scatter,
            say(
                "A residual is what happened minus what was predicted. An even cloud is good; a "
                "curve or a funnel is not."
            ),
            say("Residuals"),
            private=True,
        ),
        Row(
            [
                Chart(
                    trend,
                    say(
                        "{Rows} are grouped by prediction. On the dashed line, it is right on "
                        "average.",
                        Rows=ROWS,
                    ),
                    say("Predicted and observed"),
                ),
                Chart(
                    spread,
                    say("Long tails mean that a few {rows} are predicted very badly."),
                    say("Sizes of the errors"),
                ),
            ]
        ),
    ]


def measures(analysis: Analysis) -> list[Block]:
    names = ("auc", "accuracy", "log_loss", "brier") if analysis.classes else ("r2", "rmse", "mae")
    sources = (analysis.held_out, analysis.baseline, analysis.in_sample)
    rows: list[list[Cell]] = [
        [label, *(Num(source[name], style) for source in sources)]
        for name in names
        for label, style in [phrases.MEASURES[name]]
    ]
    repeats = len(analysis.validation.repeats)
    caption = paragraph(
        say_count(
            "Held out: each fifth of the {rows} is predicted by a model fitted on the rest.",
            "Held out: each fifth of the {rows} is predicted by a model fitted on the rest, "
            "averaged over {count} such splits.",
            repeats,
        ),
        say("In sample: on the model's own {rows}, which flatters it."),
    )
    if analysis.event and (threshold := analysis.settings.threshold) != 0.5:
        caption = paragraph(
            caption,
            say(
                "The model's accuracy is at the threshold of {threshold}; with no predictors, it "
                "is that of always naming the commonest class.",
                threshold=percent(threshold),
            ),
        )
    return [
        Grid(
            say("Performance"),
            [say("Measure"), term("held_out"), say("No predictors"), term("in_sample")],
            rows,
            caption,
        )
    ]


def overview(analysis: Analysis) -> list[Block]:
    if not analysis.classes:
        return [*measures(analysis), *residuals(analysis)]
    return [
        *ranking(analysis),
        *held_out_decisions(analysis),
        *gains(analysis),
        *calibration(analysis),
        *measures(analysis),
    ]


def on_new_rows(scores: Scores, classes: Sequence[str], threshold: float) -> list[Block]:
    names = ("auc", "log_loss", "brier") if classes else ("r2", "rmse", "mae")
    notes = {"auc": say("guessing gets 0.5"), "r2": say("guessing gets 0")}
    figures = Figures(
        [
            Figure(
                label,
                Num(scores.value(name), style),
                notes.get(name, say("lower is better")),
                name,
            )
            for name in names
            for label, style in [phrases.MEASURES[name]]
        ]
    )
    return [figures, *(decisions(scores, classes, threshold) if classes else [])]
