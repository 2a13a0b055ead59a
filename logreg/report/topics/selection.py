"""What a model chose for itself, and what that gained. A plain model has nothing to say here."""

from collections.abc import Iterator, Sequence

from logreg.analysis import Analysis
from logreg.analysis.scores import Estimate
from logreg.analysis.selection import Backward, Predictive, Selected, Sparse
from logreg.analysis.selection.gain import gain
from logreg.charts import selection as charts
from logreg.design.labels import crossed, quoted_level
from logreg.design.taming import FEWEST_CASES
from logreg.design.variables import Category, Number
from logreg.messages import amount, column, joined, paragraph, say, say_count
from logreg.report.blocks import Block, Cell, Chart, Details, Grid, Num, Text
from logreg.report.glossary import term
from logreg.report.topics import effects, phrases
from logreg.report.topics.selection_words import FLATTERS, penalty
from logreg.wording import fixed, listed, named_columns, number, quoted, quoted_column, value

IN_BRIEF, MOST_NAMED = 3, 40


def applies(analysis: Analysis) -> bool:
    return isinstance(analysis.fitted, Selected)


def _name(unit: Sequence[str]) -> str:
    return crossed(*unit) if unit[1:] else column(unit[0])


def _strongest_first(analysis: Analysis, names: Sequence[str]) -> list[str]:
    return sorted(names, key=analysis.ranked.index)


def _form(analysis: Analysis, fitted: Predictive) -> Iterator[str]:
    bent, pairs = _strongest_first(analysis, fitted.encoding.bent), fitted.encoding.pairs
    pairs = sorted(pairs, key=lambda pair: sum(map(analysis.ranked.index, pair)))
    if bent:
        yield say("It lets {columns} bend.", columns=named_columns(bent, IN_BRIEF))
    if pairs:
        yield say_count(
            "It adds the interaction {pairs}.",
            "It adds the interactions {pairs}.",
            len(pairs),
            pairs=listed((quoted(_name(pair)) for pair in pairs), IN_BRIEF),
        )
    if not (bent or pairs):
        yield say("No bend or interaction was worth adding.")
    steps = {
        say("fills in gaps"): fitted.filled,
        say("pools rare levels"): fitted.pooled,
        say("caps far-out numbers"): fitted.capped,
        say("shrinks weak effects"): True,
    }
    yield say("It {steps}.", steps=listed(step for step, taken in steps.items() if taken))


def _share(share: float) -> str:
    return fixed(100 * share, 1) + "%"


def _against_plain(plain: float, difference: Estimate) -> str:
    if plain < 0:
        return say("A plain model does worse than guessing.")
    if _share(plain) == _share(plain + difference.value):
        return say("A plain model does about as well.")
    if difference.low > 0:
        return say("A plain model removes {plain}, so these choices help.", plain=_share(plain))
    if difference.high < 0:
        return say("A plain model removes {plain}, so Explain does better.", plain=_share(plain))
    return say("A plain model removes {plain}; the gap could be chance.", plain=_share(plain))


def _gain(analysis: Analysis) -> str:
    chosen, plain, difference = gain(analysis.validation)
    error = say("log loss") if analysis.classes else say("squared error")
    if not chosen.low > 0:
        return say(
            "On unseen {rows}, its {error} is not clearly better than guessing.", error=error
        )
    first = say(
        "On unseen {rows} it removes {share} of the error of guessing ({error}).",
        share=_share(chosen.value),
        error=error,
    )
    if plain is None or difference is None:
        return first
    return paragraph(first, _against_plain(plain, difference))


def _strength(fitted: Sparse) -> str:
    strength = number(fitted.strength)
    if fitted.prefers_none:
        return say("λ = {l1}, just weak enough to leave a predictor in", l1=strength)
    if fitted.settings.l1 == "cv":
        return say("λ = {l1}, the best by cross-validation", l1=strength)
    if fitted.settings.l1 == "1se":
        return say(
            "λ = {l1}, the strongest within one standard error of the best by cross-validation",
            l1=strength,
        )
    return say("λ = {l1}", l1=strength)


def _kept(fitted: Selected) -> Iterator[str]:
    total = len(fitted.offered.variables)
    if fitted.dropped:
        yield say(
            "It kept {kept:,} of {total:,} predictors, and left out {columns}.",
            kept=total - len(fitted.dropped),
            total=total,
            columns=named_columns(fitted.dropped, 6),
        )
    else:
        yield say("It kept every predictor.")
    if isinstance(fitted, Sparse | Backward) and fitted.prefers_none:
        yield say("It would have kept none, but a model needs one: take no notice of what stayed.")


def in_brief(analysis: Analysis) -> list[Block]:
    match fitted := analysis.fitted:
        case Predictive():
            text = paragraph(*_form(analysis, fitted), _gain(analysis))
            return [Text(text, say("Built for prediction"))]
        case Sparse():
            label = say("L1 penalty ({strength})", strength=_strength(fitted))
            return [Text(paragraph(*_kept(fitted)), label)]
        case Backward():
            return [Text(paragraph(*_kept(fitted), FLATTERS), say("Backward selection by AIC"))]
    return []


def _limits(variable: Number) -> str:
    low, high = (value(x) for x in variable.limits or (variable.low, variable.high))
    return say("{low} to {high}", low=low, high=amount(variable.column, high))


def treatment(analysis: Analysis, name: str) -> str | None:
    """What was done to a predictor's values, beyond what the user asked for."""
    if not isinstance(fitted := analysis.fitted, Predictive):
        return None
    variable = fitted.cases.variables[name]
    if isinstance(variable, Category) and name in fitted.pooled:
        return say_count(
            "{count} rare level counts as {other}, as does any new one.",
            "{count} rare levels count as {other}, as does any new one.",
            fitted.pooled[name],
            other=quoted_level(name, variable.other or ""),
        )
    if isinstance(variable, Number) and variable in fitted.capped:
        assert variable.limits is not None
        low, high = (amount(name, value(x)) for x in variable.limits)
        return paragraph(
            say("Under {low} counts as {low}.", low=low)
            if variable.low < variable.limits[0]
            else None,
            say("Over {high} counts as {high}.", high=high)
            if variable.high > variable.limits[1]
            else None,
        )
    return None


def why_left_out(analysis: Analysis, name: str) -> str | None:
    fitted = analysis.fitted
    if not (isinstance(fitted, Selected) and name in fitted.dropped):
        return None
    if isinstance(fitted, Predictive):
        return say("It has fewer than two levels with {count} {rows} each.", count=FEWEST_CASES)
    if isinstance(fitted, Sparse):
        return say("The L1 penalty left it out.")
    return say("Backward selection left it out.")


def _choices(analysis: Analysis, fitted: Predictive) -> list[Block]:
    rows: list[list[Cell]] = []
    for name in analysis.ranked:
        partners = analysis.partners(name)
        text = paragraph(
            say("It bends.") if name in fitted.encoding.bent else None,
            say("It interacts with {columns}.", columns=named_columns(partners, 12))
            if partners
            else None,
            say("Its gaps are filled in.") if name in fitted.filled else None,
            treatment(analysis, name),
        )
        rows += [[column(name), text]] if text else []
    rows += [[column(name), why_left_out(analysis, name) or ""] for name in fitted.dropped]
    guide = say(
        "Any other predictor entered as it is. Each term has its own L2 penalty, which is stronger "
        "where the {rows} show less. Every choice was made again in each fold, so the figures on "
        "unseen {rows} allow for it."
    )
    if not rows:
        return [Text(guide)]
    grid = Grid(say("What the model chose"), [term("predictor"), say("Choice")], rows, guide)
    if not (pairs := [_strongest_first(analysis, pair) for pair in fitted.encoding.pairs]):
        return [grid]
    title = say("How the interactions act")
    return [grid, Details(title, lambda: [effects.interaction(analysis, *x) for x in pairs])]


def _paths(analysis: Analysis, fitted: Sparse) -> list[Block]:
    path, tuning = fitted.path, fitted.tuning
    sizes = {_name(unit): size for unit, size in path.sizes.items()}
    coefficients = Chart(
        charts.coefficient_path(
            path.strengths, sizes, fitted.strength, say("Standardised coefficient")
        ),
        say(
            "As the penalty weakens, from right to left, the predictors enter one by one. The "
            "vertical line is this model. A predictor with several coefficients is drawn by "
            "their joint size."
        ),
        say("The L1 path"),
    )
    title = say("Held-out log loss") if analysis.classes else say("Half the held-out MSE")
    losses = Chart(
        charts.loss_path(*tuning, (tuning.best, tuning.simplest), fitted.strength, title),
        say(
            "The error on unseen {rows} at each strength, with one standard error on either side. "
            "Lower is better, and further right is simpler."
        ),
        say("Choosing the strength"),
    )
    return [coefficients, losses]


def _steps(fitted: Backward) -> list[Block]:
    rows: list[list[Cell]] = [
        [
            say("Without {name}", name=quoted(_name(unit)))
            if unit
            else say("With every predictor"),
            Num(aic, "fixed2"),
        ]
        for unit, aic in fitted.steps
    ]
    guide = say("Each step drops one more, for as long as that lowers the AIC.")
    return [Grid(say("Backward selection"), [say("Step"), term("aic")], rows, guide)]


def details(analysis: Analysis) -> list[Block]:
    match fitted := analysis.fitted:
        case Predictive():
            return _choices(analysis, fitted)
        case Sparse():
            return _paths(analysis, fitted)
        case Backward():
            return _steps(fitted)
    return []


def estimation(analysis: Analysis) -> str | None:
    """For the foot of a table, where the penalty is one of these."""
    if (name := penalty(analysis)) is None:
        return None
    first = say(
        "Fitted with {penalty}, which pulls the figures toward no effect. Intervals are "
        "approximate, and there are no p-values.",
        penalty=name,
    )
    if not (isinstance(fitted := analysis.fitted, Predictive) and fitted.capped):
        return first
    names = named_columns((x.column for x in fitted.capped), 8)
    return paragraph(
        first, say("The figures of {columns} hold within their limits.", columns=names)
    )


def limits(analysis: Analysis) -> str | None:
    """What an equation needs besides its coefficients."""
    limited = [
        phrases.with_value(quoted_column(name), _limits(x))
        for name, x in analysis.encoding.variables.items()
        if isinstance(x, Number) and x.limits
    ]
    if not limited:
        return None
    return say(
        "A number outside its limits counts as the nearer one ({limits}).",
        limits=joined(say("; "), limited),
    )


def _predictive_methods(fitted: Predictive) -> Iterator[str]:
    if fitted.pooled:
        yield say(
            "In {columns}, levels with fewer than {count} cases or of one subject were pooled, or "
            "joined the commonest level where the pool was itself that small.",
            columns=named_columns(fitted.pooled, MOST_NAMED),
            count=FEWEST_CASES,
        )
    if fitted.capped:
        yield say(
            "Far-out values of {columns} were winsorised.",
            columns=named_columns((x.column for x in fitted.capped), MOST_NAMED),
        )
    yield say(
        "The model was built for prediction: each term had an L2 (ridge) penalty whose strength "
        "maximised the approximate marginal likelihood, and splines and two-way interactions were "
        "selected by their approximate Bayes factors."
    )


def methods(analysis: Analysis) -> Iterator[str]:
    """For the methods paragraph. Under a `penalty`, these say how the coefficients were found."""
    match fitted := analysis.fitted:
        case Predictive():
            yield from _predictive_methods(fitted)
        case Sparse():
            yield say(
                "Predictors were selected from {total:,} candidates, and their coefficients "
                "estimated, with an L1 (lasso) penalty of {strength}, on standardised numbers and "
                "with the levels of each category as one group.",
                total=len(fitted.offered.variables),
                strength=_strength(fitted),
            )
        case Backward():
            yield say(
                "Predictors were selected from {total:,} candidates by backward elimination on the "
                "AIC. Intervals and p-values do not allow for that, and so overstate the evidence.",
                total=len(fitted.offered.variables),
            )
        case _:
            return
    if fitted.dropped:
        yield say("This left out {columns}.", columns=named_columns(fitted.dropped, MOST_NAMED))
    yield say("All of these choices were repeated within each fold of the cross-validation.")
