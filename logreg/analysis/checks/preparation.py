"""What was done to the rows and columns on the way to the model, as findings."""

from collections.abc import Iterator

import numpy as np

from logreg.analysis.checks.answers import Check, Evidence, Finding, Remedy
from logreg.analysis.checks.common import leaving_out, with_predictors
from logreg.analysis.fitted import Fitted
from logreg.design import names
from logreg.design.roles import FEW_VALUES
from logreg.design.variables import Category, Number
from logreg.wording import counted, listed, named, percent, quoted

MANY_LOST = 0.1
LEFT_OUT = {
    "identifier": "identifiers, names, row numbers or free text",
    "mostly_missing": "more than half empty",
    "constant": "the same in every row used",
    "date": "dates",
    "many_levels": "categories with too many levels",
}


def check_missing(fitted: Fitted) -> Check:
    account = fitted.cases.account
    offered = account.eligible
    evidence = Evidence(
        "Rows with no value", {x: n / offered for x, n in account.gaps.items()}, is_share=True
    )
    check = Check(
        "missing_rows", "Were nearly all rows complete?", "Yes. No row was lost to a missing value."
    )
    if not (account.incomplete or fitted.filled):
        return check
    share, parts = account.incomplete / offered, []
    fills = fitted.settings.missing == "fill"
    roles = fitted.cases.columns
    blamed = [x for x in account.gaps if not fills or roles[x].role in ("outcome", "weights")]
    if account.incomplete:
        parts.append(
            f"{account.incomplete:,} of {counted(offered, 'row')} ({percent(share)}) "
            f"{'was' if account.incomplete == 1 else 'were'} left out for a missing value in "
            f"{named(blamed, 4)}."
        )
    if share > MANY_LOST:
        parts.append("If those rows differ from the rest, the result may not hold for them.")
    if fitted.filled:
        parts.append(
            f"Missing values in {named(fitted.filled, 4)} were filled in, so no p-values are given."
        )
    worst = [name for name in blamed if name in fitted.cases.variables][:1]
    return Check(check.kind, check.question, "", evidence).failed(
        "warning" if share > MANY_LOST else "note",
        " ".join(parts),
        tuple(account.gaps),
        Remedy("Fill in missing values", {"missing": "fill"}) if worst else None,
        leaving_out(fitted, worst),
        brief="many rows were lost to missing values",
    )


def preparation_findings(fitted: Fitted, ordered: bool) -> Iterator[Finding]:
    cases, settings = fitted.cases, fitted.settings
    doubted = {
        kind: tuple(name for name, own in cases.columns.items() if own.doubt == kind)
        for kind in (*LEFT_OUT, "maybe_category", "costly_gaps", "telling_gaps", "survey_weights")
    }
    doubted["constant"] += cases.account.constant
    for kind, why in LEFT_OUT.items():
        if doubted[kind]:
            yield Finding(
                kind, "note", f"Left out as {why}: {named(doubted[kind], 8)}.", doubted[kind]
            )
    yield from _nested(fitted)
    yield from _redundant(fitted)
    if rare := cases.account.rare_classes:
        message = (
            f"{counted(len(rare), 'class', 'classes')} of {quoted(settings.outcome)} had one row "
            f"only, which can be neither learned nor tested, and "
            f"{'was' if len(rare) == 1 else 'were'} left out."
        )
        yield Finding(
            "rare_class", "note", message, (settings.outcome,), private=f"Left out: {named(rare)}."
        )
    if lone := cases.account.lone_levels:
        message = (
            f"Left out with a level that no other row has, and that would teach nothing: "
            f"{counted(sum(lone.values()), 'row')}, in {named(lone)}. "
            "Merge rare levels to keep them."
        )
        yield Finding("lone_level", "note", message, tuple(lone))
    for note in cases.table.notes:
        if note.kind == "outcome_non_answers":
            yield Finding(note.kind, "note", note.message, (settings.outcome,), private=note.detail)
    yield from _too_empty(fitted, doubted["costly_gaps"], doubted["telling_gaps"])
    for name in doubted["survey_weights"]:
        message = (
            f"{quoted(name)} holds survey weights, which are not supported, so every figure here "
            "is unweighted."
        )
        yield Finding(
            "survey_weights", "warning", message, (name,), brief="it ignores the survey weights"
        )
    for name in doubted["maybe_category"]:
        if name in fitted.predictors and name not in settings.splines:
            yield Finding(
                "maybe_category",
                "note",
                f"{quoted(name)} was read as a quantity. If its few values are codes for kinds, "
                "treat it as a category.",
                (name,),
                (
                    Remedy(
                        f"Treat {quoted(name)} as a category",
                        {"categorical": (*settings.categorical, name)},
                    ),
                ),
            )
    yield from _row_counts(fitted)
    if cases.task == "multiclass" and (ordered or names.has_order(cases.classes)):
        numeric = cases.columns[settings.outcome].profile.kind == "number" and not ordered
        changes = {
            "numerical": (*settings.numerical, settings.outcome),
            "categorical": [name for name in settings.categorical if name != settings.outcome],
        }
        yield Finding(
            "ordered_outcome",
            "note",
            f"The classes of {quoted(settings.outcome)} seem to have an order, which this model "
            "ignores.",
            (settings.outcome,),
            (Remedy("Treat the outcome as a number", changes),) if numeric else (),
        )
    if not settings.l2 and fitted.procedure.is_wide(fitted.objective):
        yield Finding(
            "wide",
            "warning",
            "There are at least as many coefficients as rows, so an L2 penalty was added, with its "
            "strength chosen by cross-validation. There are no p-values.",
            brief="there are more coefficients than rows",
        )


def _too_empty(
    fitted: Fitted, costly: tuple[str, ...], telling: tuple[str, ...]
) -> Iterator[Finding]:
    if costly:
        message = (
            f"Left out because their gaps would cost over half of the rows: {named(costly, 8)}."
        )
        fill = Remedy("Use them, and fill in missing values", {"missing": "fill"})
        yield Finding("costly_gaps", "note", message, costly, (fill,))
    if telling:
        message = (
            f"Left out because they are missing for nearly all of one class of "
            f"{quoted(fitted.settings.outcome)}, so that a gap gives it away: {named(telling, 8)}."
        )
        yield Finding("telling_gaps", "note", message, telling)


def _nested(fitted: Fitted) -> Iterator[Finding]:
    """The coarser columns that were left out, for each finer one."""
    cases = fitted.cases
    nested = [x for x in cases.columns.values() if x.doubt == "nested" and x.role == "left_out"]
    for finer in dict.fromkeys(column.twin or "" for column in nested):
        coarser = tuple(column.name for column in nested if column.twin == finer)
        swap = with_predictors(fitted, [*(x for x in cases.variables if x != finer), *coarser])
        if cases.groups is None and (cases.columns[finer].profile.distinct or 0) >= FEW_VALUES:
            swap["groups"] = finer
        yield Finding(
            "redundant",
            "note",
            f"Left out for only grouping the levels of {quoted(finer)}: {named(coarser)}. "
            f"The differences between those groups are part of the effect of {quoted(finer)}.",
            coarser,
            (Remedy(f"Use {named(coarser, 3)} instead of {quoted(finer)}", swap),),
        )


def _redundant(fitted: Fitted) -> Iterator[Finding]:
    slots, owner = fitted.encoding.slots(), fitted.objective.matrix.owner
    dropped = np.setdiff1d(np.arange(len(slots)), [*fitted.fit.kept, *fitted.procedure.references])
    if len(dropped):
        keys = [slots[at].key for at in dropped]
        what = dict.fromkeys(
            quoted(column)
            if level is None or column in set(fitted.cases.variables) - set(fitted.predictors)
            else f"{quoted(level)} of {quoted(column)}"
            for column, level in keys
        )
        columns = dict.fromkeys(
            x for at in dropped for x in fitted.encoding.terms[owner[at]].columns
        )
        message = f"Left out as an exact mix of earlier columns: {listed(what)}."
        if fitted.has_aliases:
            message += " Comparisons that depend on these cannot be estimated, and are marked so."
        yield Finding("redundant", "note", message, tuple(columns))


def _row_counts(fitted: Fitted) -> Iterator[Finding]:
    """A table of categories with one column of counts is almost surely already tallied."""
    variables = fitted.cases.variables
    numbers = [own for own in variables.values() if not isinstance(own, Category)]
    if fitted.cases.weights is None and len(numbers) == 1 < len(variables):
        own: Number = numbers[0]
        if (
            names.is_count(own.column)
            and own.whole
            and own.low >= 0
            and (fewer := leaving_out(fitted, [own.column]))
        ):
            yield Finding(
                "maybe_counts",
                "warning",
                f"{quoted(own.column)} was used as a predictor, but it may say how many cases "
                "each row stands for.",
                (own.column,),
                (
                    Remedy(
                        f"Use {quoted(own.column)} as the row count",
                        {**fewer.changes, "weights": own.column},
                    ),
                ),
                brief=f"{quoted(own.column)} may be a row count",
            )
