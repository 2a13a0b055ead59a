"""Other models of the same rows and imputed sets, and the exposure's comparisons in them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from logreg.analysis.contrasts import alone, contrast_table, design_rows
from logreg.analysis.fitted import Fitted
from logreg.analysis.imputation.imputed import Imputed
from logreg.analysis.inference.wald import Test
from logreg.analysis.selection import Selected
from logreg.design.cases import Cases
from logreg.design.settings import Settings
from logreg.design.terms import Term
from logreg.design.variables import MISSING, Number, Variable
from logreg.memo import once
from logreg.messages import say
from logreg.numerics import numerics
from logreg.progress import checkpoint

Change = Callable[[Cases], Cases]
LABELS = ["class", "level", "reference", "step"]  # The columns that name one of the `comparisons`.


def refitted(fitted: Fitted, settings: Settings, change: Change = lambda cases: cases) -> Fitted:
    """With the same change to each completed set, so that a band follows its imputed number."""
    checkpoint(say("Fitting the models of the exposure"))
    cases = change(fitted.cases)
    if isinstance(fitted, Imputed):
        drawn = [
            {name: each.values[name][gap] for name, gap in cases.gaps.items()}
            for each in map(change, fitted.sets())
        ]
        fitted = replace(fitted, all_sets=replace(fitted.all_sets, drawn=drawn))
    return fitted.refitted(cases, settings.but(solver="newton"))


def with_column(cases: Cases, variable: Variable, values: np.ndarray, source: str) -> Cases:
    """With one more predictor, or one replaced. It is imputed wherever `source` is."""
    name = variable.column
    return replace(
        cases,
        variables=cases.variables | {name: variable},
        values=cases.values | {name: values},
        gaps=cases.gaps | ({name: cases.gaps[source]} if source in cases.gaps else {}),
    )


def straight(full: Fitted, name: str) -> Settings:
    """The model's settings, with no bend of the exposure."""
    return full.settings.but(splines=[x for x in full.settings.splines if x != name])


def _only(cases: Cases, names: Collection[str]) -> Cases:
    variables = {name: x for name, x in cases.variables.items() if name in names}
    values = {name: cases.values[name] for name in variables}
    gaps = {name: gap for name, gap in cases.gaps.items() if name in names}
    return replace(cases, variables=variables, values=values, gaps=gaps)


def is_shrunk(fitted: Fitted) -> bool:
    """Whether a penalty or a choice of terms has bent its estimates."""
    return isinstance(fitted, Selected) or bool(fitted.settings.l2)


def _as_offered(fitted: Fitted, cases: Cases) -> Cases:
    """With the numbers as they were given. Rare levels stay pooled, since they may name someone."""
    if not isinstance(fitted, Selected):
        return cases
    given = fitted.offered.variables
    variables = {x: given[x] if isinstance(y, Number) else y for x, y in cases.variables.items()}
    return replace(cases, variables=variables)


@once
def fully_adjusted(fitted: Fitted, name: str) -> Fitted:
    """The model itself, unless it is shrunk or gives the exposure no single effect.

    A predictor that it has no coefficient for, as it repeats others, is in none of the refits.
    """
    settings = fitted.settings
    pairs = tuple(pair for pair in settings.interactions if name not in pair)
    if pairs != settings.interactions or is_shrunk(fitted):
        plain = settings.but(interactions=pairs, goal="explain", l1=0.0, l2=0.0, backward=False)
        fitted = refitted(fitted, plain, partial(_as_offered, fitted))
    return adjusted_for(fitted, name, tuple(x for x in fitted.predictors if x != name))


@once
def adjusted_for(full: Fitted, name: str, others: tuple[str, ...]) -> Fitted:
    """With the bends and interactions that these predictors have in `full`."""
    if {name, *others} == set(full.cases.variables):
        return full
    if not others:
        return alone(full, name)
    return refitted(full, full.settings, lambda cases: _only(cases, {name, *others}))


@once
def without_bend(full: Fitted, name: str) -> Fitted:
    return refitted(full, straight(full, name)) if name in full.encoding.bent else full


@once
def with_bend(full: Fitted, name: str) -> Fitted:
    if name in full.encoding.bent:
        return full
    return refitted(full, full.settings.but(splines=[*full.settings.splines, name]))


@once
@numerics()
def terms_test(fitted: Fitted, name: str, *kinds: type[Term]) -> Test | None:
    """Of the exposure's terms of these kinds. Whether its value was missing is no part of it."""
    terms = fitted.encoding.terms
    chosen = [at for at in fitted.encoding.involving([name]) if isinstance(terms[at], kinds)]
    tested = np.isin(fitted.term_of_parameter, chosen)
    return fitted.inference.test(tested) if tested.any() else None


@once
@numerics()
def comparisons(fitted: Fitted, name: str) -> pd.DataFrame:
    """Its `contrast_table`, with a `note`: "inestimable", "separated" or missing.

    A missing value is no degree of exposure, so its comparison is left out.
    """
    table = contrast_table(fitted, [name])
    separated = np.tile(_are_separated(fitted, name), len(fitted.family.compared))
    note = pd.Series("separated", table.index, "str").where(separated)
    table = table.assign(note=note.mask(table["estimate"].isna(), "inestimable"))
    return table[table["level"] != MISSING].reset_index(drop=True)


def line_separates(full: Fitted, name: str) -> bool:
    """Whether the exposure's slope has no finite maximum-likelihood estimate."""
    return bool(_are_separated(without_bend(full, name), name).any())


def _are_separated(fitted: Fitted, name: str) -> np.ndarray:
    """Which comparisons have no finite maximum-likelihood estimate."""
    rows = design_rows(fitted, [name])
    if fitted.separation is None:
        return np.zeros(len(rows), bool)
    free = np.setdiff1d(fitted.fit.kept, fitted.procedure.references)
    unbounded = fitted.separation.unbounded
    noise = 1e-6 * np.abs(rows).max() * np.abs(unbounded).max(axis=0, initial=0)
    return (np.abs(rows[:, free] @ unbounded[: len(free)]) > noise).any(axis=1)
