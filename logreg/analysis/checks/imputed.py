"""The offer of multiple imputation, and what a model that took it should say."""

from collections.abc import Iterator

from logreg.analysis.checks.answers import Finding, Remedy
from logreg.analysis.checks.common import leaving_out
from logreg.analysis.fitted import Fitted
from logreg.analysis.imputation.summary import Imputation
from logreg.errors import DataError
from logreg.messages import paragraph, say, say_count
from logreg.wording import named_columns, percent

MOSTLY_IMPUTED = 0.5  # Of an estimate's information.


def imputing(fitted: Fitted, label: str) -> Remedy | None:
    """Unless the other settings rule it out."""
    try:
        fitted.cases.study.check_combination(fitted.settings.but(missing="impute"))
    except DataError:
        return None
    return None if fitted.settings.missing == "impute" else Remedy(label, {"missing": "impute"})


def note(fitted: Fitted) -> str | None:
    if (imputation := Imputation.of(fitted)) is None:
        return None
    return paragraph(
        say_count(
            "{count} {row} with a gap in {columns} was kept, by multiple imputation with {sets} "
            "sets.",
            "{count} {rows} with gaps in {columns} were kept, by multiple imputation with {sets} "
            "sets.",
            imputation.incomplete_rows,
            columns=named_columns(imputation.counts, 4),
            sets=imputation.n_sets,
        ),
        say(
            "That assumes that whether a value is missing depends only on what the model's columns "
            "record (missing at random)."
        ),
        say("The checks of the model's form look at one of the sets."),
    )


def findings(fitted: Fitted, imputation: Imputation | None) -> Iterator[Finding]:
    if imputation is None:
        return
    shares = imputation.pooled.groupby("column")["missing_information"].max()
    shares = shares[shares > MOSTLY_IMPUTED].sort_values(ascending=False)
    if not len(shares):
        return
    names = tuple(shares.index)
    message = say(
        "The gaps cost up to {share} of the information about {columns}. The intervals allow for "
        "that, but these results lean heavily on the imputation and its assumption.",
        share=percent(shares.iloc[0]),
        columns=named_columns(names),
    )
    remedy = leaving_out(fitted, [x for x in imputation.counts if x in names][:1])
    yield Finding(
        "missing_information",
        "warning",
        message,
        names,
        (remedy,) if remedy else (),
        brief=say("much is imputed for {columns}", columns=named_columns(names, 3)),
    )
