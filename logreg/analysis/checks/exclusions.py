"""What was done to the rows and columns on the way to the model, as findings."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from logreg.analysis.checks import imputed
from logreg.analysis.checks.answers import Check, Evidence, Finding, Remedy
from logreg.analysis.checks.common import leaving_out, with_predictors
from logreg.analysis.fitted import Fitted
from logreg.design import names
from logreg.design.labels import named_levels, quoted_level
from logreg.design.roles import FEW_VALUES
from logreg.design.variables import Number
from logreg.messages import column, paragraph, say, say_count
from logreg.wording import listed, named_columns, percent, quoted_column

MANY_LOST = 0.1
LEFT_OUT: dict[str, Callable[[str], str]] = {
    "identifier": lambda columns: say(
        "Left out as identifiers, names, row numbers or free text: {columns}.", columns=columns
    ),
    "mostly_missing": lambda columns: say(
        "Left out as more than half empty: {columns}.", columns=columns
    ),
    "constant": lambda columns: say(
        "Left out as the same in every {row} used: {columns}.", columns=columns
    ),
    "matched_on": lambda columns: say(
        "Left out as the same within each matched set, so that the matching already allows for "
        "them: {columns}.",
        columns=columns,
    ),
    "date": lambda columns: say("Left out as dates: {columns}.", columns=columns),
    "many_levels": lambda columns: say(
        "Left out as categories with too many levels: {columns}.", columns=columns
    ),
}


def check_missing(fitted: Fitted) -> Check:
    account = fitted.cases.account
    offered = account.eligible
    shares = {column(name): count / offered for name, count in account.gaps.items()}
    evidence = Evidence(say("Share with no value"), shares, is_share=True)
    check = Check(
        "missing_rows",
        say("Could nearly all {rows} be used?")
        if fitted.cases.gaps
        else say("Were nearly all {rows} complete?"),
        say("Yes. No {row} was lost to a missing value."),
    )
    if not (account.incomplete or fitted.filled or fitted.cases.gaps):
        return check
    share = account.incomplete / offered
    fills = fitted.settings.missing != "drop"
    needed = (fitted.settings.outcome, *fitted.cases.study.needed)
    blamed = [x for x in account.gaps if not fills or x in needed]
    lost = say_count(
        "{count} of {total:,} {rows} ({share}) was left out for a missing value in {columns}.",
        "{count} of {total:,} {rows} ({share}) were left out for a missing value in {columns}.",
        account.incomplete,
        total=offered,
        share=percent(share),
        columns=named_columns(blamed, 4),
    )
    biased = say("If those {rows} differ from the rest, the result may not hold for them.")
    filled = say(
        "Missing values in {columns} were filled in, so no p-values are given.",
        columns=named_columns(fitted.filled, 4),
    )
    worst = [name for name in blamed if name in fitted.cases.variables][:1]
    return replace(check, evidence=evidence).failed(
        "warning" if share > MANY_LOST else "note",
        paragraph(
            lost if account.incomplete else None,
            biased if share > MANY_LOST else None,
            filled if fitted.filled else imputed.note(fitted),
        ),
        tuple(account.gaps),
        imputed.imputing(fitted, say("Keep them, by multiple imputation")) if worst else None,
        Remedy(say("Fill in missing values"), {"missing": "fill"}) if worst else None,
        leaving_out(fitted, worst),
        brief=say("many {rows} were lost to missing values"),
    )


def preparation_findings(fitted: Fitted) -> Iterator[Finding]:
    cases, settings = fitted.cases, fitted.settings
    doubted = {
        kind: tuple(name for name, found in cases.columns.items() if found.doubt == kind)
        for kind in (*LEFT_OUT, "maybe_category", "costly_gaps", "telling_gaps")
    }
    doubted["constant"] += cases.account.constant
    for kind, message_for in LEFT_OUT.items():
        if doubted[kind]:
            yield Finding(kind, "note", message_for(named_columns(doubted[kind], 8)), doubted[kind])
    yield from _nested(fitted)
    yield from _redundant(fitted)
    if rare := cases.account.rare_classes:
        message = say_count(
            "{count} class of {outcome} had one {row} only, which can be neither learned nor "
            "tested, and was left out.",
            "{count} classes of {outcome} had one {row} only, which can be neither learned nor "
            "tested, and were left out.",
            len(rare),
            outcome=quoted_column(settings.outcome),
        )
        private = say("Left out: {levels}.", levels=named_levels(settings.outcome, rare))
        yield Finding("rare_class", "note", message, (settings.outcome,), private=private)
    if lone := cases.account.lone_levels:
        message = say_count(
            "Left out with a level that no other {row} has, and that would teach nothing: "
            "{count} {row}, in {columns}. Merge rare levels to keep them.",
            "Left out with a level that no other {row} has, and that would teach nothing: "
            "{count} {rows}, in {columns}. Merge rare levels to keep them.",
            sum(lone.values()),
            columns=named_columns(lone),
        )
        yield Finding("lone_level", "note", message, tuple(lone))
    if lone := cases.account.lone_subjects:
        message = say_count(
            "Left out with a level that only one subject has, and that gives no sound interval: "
            "{count} {row}, in {columns}. Merge rare levels to keep them.",
            "Left out with a level that only one subject has, and that gives no sound interval: "
            "{count} {rows}, in {columns}. Merge rare levels to keep them.",
            sum(lone.values()),
            columns=named_columns(lone),
        )
        yield Finding("lone_level", "note", message, tuple(lone))
    for note in cases.table.notes:
        if note.kind == "outcome_non_answers":
            yield Finding(note.kind, "note", note.message, (settings.outcome,), private=note.detail)
    yield from _too_empty(fitted, doubted["costly_gaps"], doubted["telling_gaps"])
    yield from _maybe_categories(fitted, doubted["maybe_category"])
    yield from _row_counts(fitted)
    if not fitted.procedure.l2 and fitted.procedure.is_wide(fitted.objective):
        yield Finding(
            "wide",
            "warning",
            say(
                "There are at least as many coefficients as {rows}, so an L2 penalty was added, "
                "with its strength chosen by cross-validation. There are no p-values."
            ),
            brief=say("there are more coefficients than {rows}"),
        )


def _too_empty(
    fitted: Fitted, costly: tuple[str, ...], telling: tuple[str, ...]
) -> Iterator[Finding]:
    if costly:
        message = say(
            "Left out because their gaps would cost over half of the {rows}: {columns}.",
            columns=named_columns(costly, 8),
        )
        fill = Remedy(say("Use them, and fill in missing values"), {"missing": "fill"})
        impute = imputed.imputing(fitted, say("Use them, by multiple imputation"))
        yield Finding("costly_gaps", "note", message, costly, (impute, fill) if impute else (fill,))
    if telling:
        message = say(
            "Left out because they are missing for nearly all of one class of {outcome}, so that "
            "a gap gives it away: {columns}.",
            outcome=quoted_column(fitted.settings.outcome),
            columns=named_columns(telling, 8),
        )
        yield Finding("telling_gaps", "note", message, telling)


def _maybe_categories(fitted: Fitted, doubted: tuple[str, ...]) -> Iterator[Finding]:
    straight = set(fitted.predictors) - set(fitted.encoding.bent)
    for name in filter(straight.__contains__, doubted):
        message = say(
            "{column} was read as a quantity. If its few values are codes for kinds, "
            "treat it as a category.",
            column=quoted_column(name),
        )
        remedy = Remedy(
            say("Treat {column} as a category", column=quoted_column(name)),
            {"categorical": (*fitted.settings.categorical, name)},
        )
        yield Finding("maybe_category", "note", message, (name,), (remedy,))


def _nested(fitted: Fitted) -> Iterator[Finding]:
    """The coarser columns that were left out, for each finer one."""
    cases = fitted.cases
    nested = [x for x in cases.columns.values() if x.doubt == "nested" and x.role == "left_out"]
    for finer in dict.fromkeys(x.twin or "" for x in nested):
        coarser = tuple(x.name for x in nested if x.twin == finer)
        swap = with_predictors(fitted, [*(x for x in cases.variables if x != finer), *coarser])
        if cases.groups is None and (cases.columns[finer].profile.distinct or 0) >= FEW_VALUES:
            swap["groups"] = finer
        yield Finding(
            "redundant",
            "note",
            say(
                "Left out for only grouping the levels of {finer}: {coarser}. The differences "
                "between those groups are part of the effect of {finer}.",
                finer=quoted_column(finer),
                coarser=named_columns(coarser),
            ),
            coarser,
            (
                Remedy(
                    say(
                        "Use {new} instead of {old}",
                        new=named_columns(coarser, 3),
                        old=quoted_column(finer),
                    ),
                    swap,
                ),
            ),
        )


def _redundant(fitted: Fitted) -> Iterator[Finding]:
    slots, owner = fitted.encoding.slots(), fitted.objective.matrix.owner
    dropped = np.setdiff1d(np.arange(len(slots)), [*fitted.fit.kept, *fitted.procedure.references])
    if len(dropped):
        whole = set(fitted.cases.variables) - set(fitted.predictors)
        what = dict.fromkeys(
            quoted_column(name)
            if code is None or name in whole
            else say(
                "{level} of {column}", level=quoted_level(name, code), column=quoted_column(name)
            )
            for name, code in (slots[at].key for at in dropped)
        )
        columns = dict.fromkeys(
            x for at in dropped for x in fitted.encoding.terms[owner[at]].columns
        )
        aliased = say("Comparisons that depend on these cannot be estimated, and are marked so.")
        message = paragraph(
            say("Left out as an exact mix of earlier columns: {terms}.", terms=listed(what)),
            aliased if fitted.has_aliases else None,
        )
        yield Finding("redundant", "note", message, tuple(columns))


def _row_counts(fitted: Fitted) -> Iterator[Finding]:
    """A table of categories with one column of counts is almost surely already tallied."""
    variables = fitted.cases.variables
    numbers = [variable for variable in variables.values() if isinstance(variable, Number)]
    if fitted.cases.weights is not None or not len(numbers) == 1 < len(variables):
        return
    name = numbers[0].column
    could_count = names.is_count(name) and numbers[0].whole and numbers[0].low >= 0
    if could_count and (fewer := leaving_out(fitted, [name])):
        shown = quoted_column(name)
        use = say("Use {column} as the row count", column=shown)
        yield Finding(
            "maybe_counts",
            "warning",
            say(
                "{column} was used as a predictor, but it may say how many cases each row stands "
                "for.",
                column=shown,
            ),
            (name,),
            (Remedy(use, {**fewer.changes, "weights": name}),),
            brief=say("{column} may be a row count", column=shown),
        )
