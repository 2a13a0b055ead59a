"""How well the model predicts rows that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logreg.analysis import Analysis
from logreg.analysis.calibration import reliability
from logreg.analysis.decisions import Capacity, Curves, confusion
from logreg.analysis.observed import binned, histogram
from logreg.analysis.scores import Scores
from logreg.charts import general, theme
from logreg.charts import performance as charts
from logreg.charts.performance import Series
from logreg.metrics.decisions import ratio
from logreg.report.blocks import Block, Cell, Chart, Figure, Figures, Grid, Notice, Num, Row, Text
from logreg.report.topics import phrases
from logreg.wording import counted, number, percent, quoted

MOST_POINTS = 1500


def class_series(analysis: Analysis) -> dict[int, Series]:
    if analysis.task != "multiclass":
        return {phrases.lines(analysis)[0]: Series("Model", theme.MODEL)}
    return {
        line: Series(label, theme.class_colour(line), theme.DASHES[line % 4])
        for line, label in enumerate(analysis.classes)
    }


def some_entries(scores: Scores) -> slice:
    """Few enough to draw, from the first repeat."""
    _, end, _ = scores.entries.repeats[0].indices(len(scores.entries.rows))
    return slice(0, end, end // MOST_POINTS + 1)


def _in_counts(counts: np.ndarray, label: str, threshold: float) -> str:
    (_, false_alarms), (misses, hits) = counts
    flagged, start = hits + false_alarms, f"At a threshold of {percent(threshold)},"
    if round(flagged) == 0:
        return f"{start} no row is flagged as {quoted(label)}, so all are missed. Try a lower one."
    return (
        f"{start} {counted(flagged, 'row')} of {counts.sum():,.0f} "
        f"{'is' if round(flagged) == 1 else 'are'} "
        f"flagged. Of 100 flagged, {100 * hits / flagged:.0f} really are {quoted(label)}; "
        f"{100 * misses / (hits + misses):.0f} of every 100 that are {quoted(label)} are missed."
    )


def decisions(scores: Scores, classes: Sequence[str], threshold: float) -> list[Block]:
    """What acting on the predictions would do."""
    counts = confusion(scores, threshold)
    actual, hits = counts.sum(axis=1), counts.diagonal()
    precision, recall = ratio(hits, counts.sum(axis=0)), ratio(hits, actual)
    f1 = ratio(2 * precision * recall, precision + recall)
    accuracy = hits.sum() / actual.sum()
    guess = (
        f"always guessing {quoted(classes[actual.argmax()])} gets "
        f"{percent(actual.max() / actual.sum())}"
    )
    caption = "Rows by their real and predicted class. Correct predictions lie on the diagonal."
    if (repeats := len(scores.entries.repeats)) > 1:
        caption += f" These are the rounded means of {repeats} splits into folds."
    matrix = Chart(charts.confusion(counts, classes), caption, "Confusion matrix")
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
            "Each class against the rest",
            ["Class", "Rows", "Precision", "Recall", "F1", "AUC"],
            rows,
        )
        return [
            Text(f"Naming the likeliest class is right for {percent(accuracy)} of rows; {guess}."),
            matrix,
            grid,
        ]
    rows = [
        [
            "Precision",
            Num(precision[1], "percent") if counts[:, 1].any() else "–",
            "of the flagged are right",
        ],
        ["Recall", Num(recall[1], "percent"), f"of {quoted(classes[1])} are caught"],
        ["Specificity", Num(recall[0], "percent"), f"of {quoted(classes[0])} are left alone"],
        ["F1", Num(f1[1], "fixed2"), "blends precision and recall"],
        ["Accuracy", Num(accuracy, "percent"), guess],
    ]
    grid = Grid("At the threshold", ["Measure", "Value", "Meaning"], rows)
    return [Text(_in_counts(counts, classes[1], threshold)), Row([matrix, grid])]


def capacity(found: Capacity, limit: int) -> list[Block]:
    """How near a threshold comes to flagging `limit` of the model's own rows."""
    flagged, after = counted(found.flagged, "row"), "The figures below are from unseen rows."
    if found.flagged == limit:
        return [Text(f"This threshold flags {flagged} of your table. {after}", aside=True)]
    text = (
        f"The likeliest {flagged} all have the same chance, so it flags them all."
        if found.flagged > limit
        else f"It flags {flagged}: the next {found.tied:,.0f} all have the same chance."
    )
    advice = f"For a list of exactly {limit:,}, use Many rows on the Predict page."
    title = f"Ties allow no threshold that flags exactly {limit:,}."
    return [Notice("warning", f"{text} {advice} {after}", title)]


def _curves(analysis: Analysis) -> tuple[dict[Series, Curves], float | None]:
    curves = {series: analysis.curves(line) for line, series in class_series(analysis).items()}
    return curves, analysis.settings.threshold if analysis.task == "binary" else None


def ranking(analysis: Analysis) -> list[Block]:
    auc, (curves, threshold) = analysis.validation.model.estimate("auc"), _curves(analysis)
    shown, span = phrases.score(auc)
    pair = (
        f"one row with {quoted(phrases.event(analysis, 1))} and one without"
        if analysis.event
        else "one row of a class and one of another"
    )
    text = (
        f"Given {pair}, the model puts them in the right order {percent(auc.value)} of "
        "the time. That "
        f"is the AUC, {shown} ({span}); guessing gets 0.5."
    )
    return [
        Text(text),
        Row(
            [
                Chart(
                    charts.roc(curves, threshold),
                    "Each point is a threshold. Nearer the top left is better.",
                    "ROC curve",
                ),
                Chart(
                    charts.precision_recall(curves, threshold),
                    "Catching more makes more flags wrong. Higher is better.",
                    "Precision and recall",
                ),
            ]
        ),
    ]


def gains(analysis: Analysis) -> list[Block]:
    curves, threshold = _curves(analysis)
    blocks: list[Block] = []
    if analysis.event:
        caught = analysis.curves(1).caught(0.1)
        blocks.append(
            Text(
                f"The likeliest tenth of the rows holds {percent(caught)} of those with "
                f"{quoted(phrases.event(analysis, 1))}: {number(10 * caught, 2)} times as many "
                "as a random tenth."
            )
        )
    both = [
        Chart(
            charts.gains(curves, threshold),
            "How many are caught by acting on the likeliest rows first.",
            "Gains",
        ),
        Chart(
            charts.lift(curves),
            "How many times more common it is among the flagged rows than among all.",
            "Lift",
        ),
    ]
    return [*blocks, Row(both)]


def calibration_chart(analysis: Analysis) -> Chart:
    bins = {
        series: reliability(analysis.validation.model, line)
        for line, series in class_series(analysis).items()
    }
    caption = (
        "Rows are grouped by their predicted chance. On the dashed line, it came true as often "
        "as predicted."
    )
    return Chart(charts.calibration(bins), caption, "Calibration")


def calibration(analysis: Analysis) -> list[Block]:
    rows: list[list[Cell]] = [
        [phrases.event(analysis, line), Num(own.slope, "fixed2"), Num(own.intercept, "fixed2")]
        for line in phrases.lines(analysis)
        for own in [analysis.calibration(line)]
    ]
    caption = (
        "A slope of 1 and an intercept of 0 are ideal. A slope below 1 means too extreme; above "
        "1, too timid."
    )
    grid = Grid(
        "Calibration", ["Chance of", "Calibration slope", "Calibration intercept"], rows, caption
    )
    return [Row([calibration_chart(analysis), grid])]


def residuals(analysis: Analysis) -> list[Block]:
    scores = analysis.validation.model
    predicted, target, weights = scores.values[0], scores.entries.target, scores.entries.weights
    errors, some = target - predicted, some_entries(scores)
    means = binned(predicted, np.vstack([target, errors]), weights)
    scatter = charts.residuals(predicted[some], errors[some], replace(means, means=means.means[1:]))
    spread = general.histogram(histogram(errors, weights, 30), "Residual")
    trend = charts.calibration({Series("Model", theme.MODEL): means}, is_chance=False)
    return [
        Chart(
            scatter,
            "A residual is what happened minus what was predicted. An even cloud is good; a "
            "curve or a funnel is not.",
            "Residuals",
            private=True,
        ),
        Row(
            [
                Chart(
                    trend,
                    "Rows are grouped by prediction. On the dashed line, it is right on average.",
                    "Predicted and observed",
                ),
                Chart(
                    spread,
                    "Long tails mean that a few rows are predicted very badly.",
                    "Sizes of the errors",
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
    caption = (
        "Held out: each fifth of the rows is predicted by a model fitted on the rest"
        + (f", averaged over {repeats} such splits" if repeats > 1 else "")
        + ". In sample: on the model's own rows, which flatters it."
    )
    if analysis.event and (threshold := analysis.settings.threshold) != 0.5:
        caption += (
            f" The model's accuracy is at the threshold of {percent(threshold)}; with no "
            "predictors, it is that of always naming the commonest class."
        )
    return [
        Grid("Performance", ["Measure", "Held out", "No predictors", "In sample"], rows, caption)
    ]


def overview(analysis: Analysis) -> list[Block]:
    if not analysis.classes:
        return [*measures(analysis), *residuals(analysis)]
    return [
        *ranking(analysis),
        *decisions(analysis.validation.model, analysis.classes, analysis.settings.threshold),
        *gains(analysis),
        *calibration(analysis),
        *measures(analysis),
    ]


def on_new_rows(scores: Scores, classes: Sequence[str], threshold: float) -> list[Block]:
    names = ("auc", "log_loss", "brier") if classes else ("r2", "rmse", "mae")
    notes = {"auc": "guessing gets 0.5", "r2": "guessing gets 0"}
    figures = Figures(
        [
            Figure(label, Num(scores.value(name), style), notes.get(name, "lower is better"), label)
            for name in names
            for label, style in [phrases.MEASURES[name]]
        ]
    )
    return [figures, *(decisions(scores, classes, threshold) if classes else [])]
