"""`Exposure`: all that is estimated of the predictor that is the question."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from logreg.analysis import contrasts
from logreg.analysis.dose_response import DoseResponse, dose_response
from logreg.analysis.effects import Effects
from logreg.analysis.exposure import refits, subgroups
from logreg.analysis.exposure.covariates import is_age, is_sex
from logreg.analysis.exposure.groups import group_of, tally
from logreg.analysis.exposure.quartiles import Quartiles, quartiles
from logreg.analysis.exposure.refits import LABELS
from logreg.analysis.exposure.risks import risks
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference.wald import Test
from logreg.design.anonymity import fewest_named
from logreg.design.roles import check_names
from logreg.design.row_rules import as_texts
from logreg.design.settings import Settings
from logreg.design.terms import Bend, Main
from logreg.design.variables import MISSING, Category, Number, Variable
from logreg.errors import DataError
from logreg.memo import once
from logreg.messages import paragraph, say
from logreg.wording import quoted_column

NO_RISKS_MATCHED = say(
    "Matched sets give no risk difference or risk ratio, which need a cohort or a cross-section."
)
NO_RISKS_ORDERED = say(
    "An ordered outcome has no single event, and so no risk difference or ratio."
)
NO_RISKS_NUMERIC = say("A numeric outcome has no risks.")


class Adjustment(NamedTuple):
    """One of the models."""

    others: tuple[str, ...]  # What it adjusts for.
    fitted: Fitted
    table: pd.DataFrame  # The exposure's comparisons, as in `Analysis.contrasts`, with a `note`.
    trend: Test | None = None  # Of quartiles.


class Spline(NamedTuple):
    """The fully adjusted model, with the exposure as a natural cubic spline."""

    fitted: Fitted
    bend: Bend
    overall: Test | None
    nonlinear: Test | None


def candidates(fitted: Fitted) -> list[str]:
    """The predictors that can be the exposure, with any that a selection dropped."""
    return [name for name in fitted.cases.variables if obstacle(fitted, name) is None]


def obstacle(fitted: Fitted, name: str) -> str | None:
    """Why a column cannot be the exposure of this model."""
    cases, column = fitted.cases, quoted_column(name)
    role = cases.columns[name]
    if name not in cases.variables:
        cause = say(
            "{column} is not among the predictors, so it cannot be the exposure.", column=column
        )
        return paragraph(cause, role.reason if role.doubt else None)
    if cases.is_matched_on(name):
        return say("The sets are matched on {column}, so it cannot be the exposure.", column=column)
    if role.private and isinstance(cases.variables[name], Category):
        return say("{column} identifies individuals, so it cannot be the exposure.", column=column)
    if isinstance(variable := cases.variables[name], Category) and (
        len(set(variable.levels) - {MISSING}) < 2 or variable.reference == MISSING
    ):
        return say(
            "As the exposure, {column} needs two recorded levels, with one as its reference.",
            column=column,
        )
    return None


@dataclass(frozen=True, eq=False, repr=False)
class Exposure:
    """Every model is of the same rows and imputed sets, and is fitted when it is first asked for.

    The fits are kept on `fitted`, so that this is cheap to make again for other `settings`.
    """

    fitted: Fitted
    settings: Settings
    name: str

    @classmethod
    def of(cls, fitted: Fitted, settings: Settings, name: str | None = None) -> "Exposure":
        if (name := settings.exposure if name is None else str(name)) is None:
            raise DataError(say("Name the exposure: the predictor that is the question."))
        check_names(fitted.cases.table, [name])
        if reason := obstacle(fitted, name):
            raise DataError(reason)
        return cls(fitted, settings, name)

    def __repr__(self) -> str:
        return f"<Exposure {self.name!r}, for {self.settings.outcome!r}>"

    @property
    def full(self) -> Fitted:
        return refits.fully_adjusted(self.fitted, self.name)

    @property
    def is_refitted_plainly(self) -> bool:
        """Whether its models drop the main model's penalty or selection."""
        return refits.is_shrunk(self.fitted)

    @property
    def variable(self) -> Variable:
        return self.full.cases.variables[self.name]

    @property
    def has_doses(self) -> bool:
        """Whether it is a number with more than two values."""
        return not contrasts.has_levels(self.variable)

    @property
    def others(self) -> tuple[str, ...]:
        return tuple(name for name in self.full.cases.variables if name != self.name)

    @property
    def first(self) -> tuple[str, ...]:
        """The predictors of the first adjustment: those chosen, or else age and sex."""
        if (chosen := self.settings.adjust_first) is None:
            return tuple(x for x in self.others if is_age(x) or is_sex(x))
        return tuple(name for name in self.others if name in chosen)

    @property
    def partners(self) -> tuple[str, ...]:
        """The predictors whose interaction with it the models leave to the subgroups."""
        paired = {x for pair in self.settings.interactions if self.name in pair for x in pair}
        return tuple(name for name in self.fitted.cases.variables if name in paired - {self.name})

    @property
    def grouping(self) -> tuple[str, ...]:
        """The columns that make its subgroups."""
        if (chosen := self.settings.subgroups) is None:
            return subgroups.by_default(self.fitted, self.name, self.partners)
        return tuple(name for name in chosen if name != self.name)

    @property
    def _steps(self) -> dict[str, float]:
        """The chosen step, which holds for the subgroups of a bent exposure too."""
        if (step := self.settings.steps.get(self.name)) is None:
            return {}
        return contrasts.chosen_steps(refits.without_bend(self.full, self.name), {self.name: step})

    def _stepped(self, table: pd.DataFrame) -> pd.DataFrame:
        return contrasts.with_steps(self.full, table, self._steps)

    def _growing(self, full: Fitted) -> list[tuple[tuple[str, ...], Fitted]]:
        """An adjustment that would repeat another is left out."""
        sets = dict.fromkeys([(), self.first, self.others])
        return [(others, refits.adjusted_for(full, self.name, others)) for others in sets]

    def _adjustment(self, others: tuple[str, ...], fitted: Fitted) -> Adjustment:
        return Adjustment(others, fitted, self._stepped(refits.comparisons(fitted, self.name)))

    def adjustments(self) -> list[Adjustment]:
        """From none to full."""
        return [self._adjustment(*model) for model in self._growing(self.full)]

    @property
    def adjusted(self) -> pd.DataFrame:
        """The table of the fullest of those."""
        return self._adjustment(self.others, self.full).table

    @property
    def test(self) -> Test | None:
        """Of the exposure as a whole, fully adjusted."""
        return refits.terms_test(self.full, self.name, Main, Bend)

    @property
    def observed(self) -> pd.DataFrame | None:
        """The rows and events at each of its levels, if it has levels."""
        cases, variable = self.full.cases, self.variable
        if self.has_doses:
            return None
        each = (
            [float(code) for code in range(len(variable.levels))]
            if isinstance(variable, Category)
            else [variable.low, variable.high]
        )
        codes = group_of(cases.recorded_numbers(self.name), each[1:])
        table = tally(self.full, codes, [contrasts.label(variable, x) for x in each])
        return table[table["level"] != MISSING]

    @property
    def why_no_risks(self) -> str | None:
        family = self.fitted.family
        if not family.has_odds_ratios:
            return NO_RISKS_NUMERIC
        if not family.has_predictions:
            return NO_RISKS_MATCHED
        return NO_RISKS_ORDERED if None in family.compared else None

    @property
    def risks(self) -> pd.DataFrame:
        """Fully adjusted: a row for each comparison, with the risks, their difference and ratio."""
        if reason := self.why_no_risks:
            raise DataError(reason)
        full, variable = self.full, self.variable
        moves = contrasts.moves(full, self.name, self._steps)
        recorded = tuple(x for x in moves if contrasts.label(variable, x.end) != MISSING)
        table, found = self.adjusted, risks(full, self.name, recorded)
        known = table[LABELS].join(found[table["estimate"].notna()])
        return known.assign(is_delta=found["is_delta"])

    def _number(self) -> Number:
        if isinstance(variable := self.variable, Category) or variable.two_valued:
            raise DataError(
                say(
                    "Only a number with three or more values has a dose-response curve and "
                    "quartiles, and {column} is none.",
                    column=quoted_column(self.name),
                )
            )
        return variable

    @property
    def spline(self) -> Spline:
        fitted = refits.with_bend(self.full, self._number().column)
        terms = (fitted.encoding.terms[at] for at in fitted.encoding.involving([self.name]))
        # Where a straight line already separates the classes, a bend's test is all penalty.
        is_settled = fitted.separation is not None and refits.line_separates(self.full, self.name)
        return Spline(
            fitted,
            next(term for term in terms if isinstance(term, Bend)),
            refits.terms_test(fitted, self.name, Main, Bend),
            None if is_settled else refits.terms_test(fitted, self.name, Bend),
        )

    def dose_response(self, equation: int = 0) -> DoseResponse:
        """Of the `spline`. With several classes, `equation` counts those after the baseline."""
        return _curve(self.spline.fitted, self.name, equation)

    @property
    def groups(self) -> Quartiles | None:
        """Its quartiles, unless its values are too alike to make two groups."""
        return quartiles(self.full, self._number().column)

    def by_quartile(self) -> list[Adjustment]:
        """Like `adjustments`. Between only two groups there is no trend to test."""
        if (groups := self.groups) is None:
            return []
        models = [self._adjustment(*model) for model in self._growing(groups.as_levels())]
        if len(groups.names) < 3:
            return models
        lines = (fitted for _, fitted in self._growing(groups.as_medians()))
        return [
            model._replace(trend=refits.terms_test(line, self.name, Main))
            for model, line in zip(models, lines, strict=True)
        ]

    def overall(self) -> pd.DataFrame:
        """Its comparisons as the subgroups have them, in all rows, with their rows and events."""
        everyone = tally(self.full, np.zeros(len(self.full.cases.rows), int), [""])
        table = refits.comparisons(refits.without_bend(self.full, self.name), self.name)
        return self._stepped(table).merge(everyone.drop(columns="level"), on="class")

    def within(self, name: str) -> subgroups.Subgroups:
        found = subgroups.subgroups(self.full, self.name, name, fewest_named(self.settings))
        return found._replace(table=self._stepped(found.table))

    # As tidy tables.

    def _shown(self, table: pd.DataFrame, before: list[str], after: list[str]) -> pd.DataFrame:
        measure = "odds_ratio" if self.fitted.family.has_odds_ratios else "difference"
        shown = table[[*before, *contrasts.SHOWN, *after]].reset_index(drop=True)
        return shown.set_axis([*before, measure, "ci_low", "ci_high", *after], axis="columns")

    @staticmethod
    def _stacked(models: list[Adjustment]) -> pd.DataFrame:
        return pd.concat(
            x.table.assign(
                model=at, adjusted_for=[x.others] * len(x.table), p_trend=_p_value(x.trend)
            )
            for at, x in enumerate(models, 1)
        )

    @property
    def models(self) -> pd.DataFrame:
        """A row for each model and comparison."""
        before = ["model", "adjusted_for", *LABELS]
        return self._shown(self._stacked(self.adjustments()), before, ["p_value", "note"])

    @property
    def quartiles(self) -> pd.DataFrame:
        """A row for each model and quartile. The lowest is the reference, and has no estimate."""
        if (groups := self.groups) is None:
            raise DataError(too_alike(self.name))
        table, model = self._stacked(self.by_quartile()), ["model", "adjusted_for", "p_trend"]
        every = table[model].drop_duplicates("model").merge(groups.observed, how="cross")
        table = every.merge(table.drop(columns=model[1:]), "left", ["model", "class", "level"])
        before = ["model", "adjusted_for", "class", "level", "rows", "events"]
        return self._shown(table, before, ["p_value", "p_trend", "note"])

    def subgroups(self, by: str | Iterable[str] | None = None) -> pd.DataFrame:
        """A row for each subgroup and comparison. `by` is by default `grouping`."""
        if not (columns := self.grouping if by is None else as_texts(by)):
            raise DataError(say("Name the columns whose levels are the subgroups."))
        table = pd.concat(
            x.table.rename(columns={"level": "exposure_level", "subgroup": "level"}).assign(
                column=x.column, p_interaction=_p_value(x.test)
            )
            for x in map(self.within, columns)
        )
        after = ["p_interaction", "p_value", "class", "exposure_level", "reference", "step", "note"]
        return self._shown(table, ["column", "level", "rows", "events"], after)


def too_alike(name: str) -> str:
    return say(
        "The values of {column} are too few or too alike for quartiles.", column=quoted_column(name)
    )


def _p_value(test: Test | None) -> float:
    return test.p_value if test else np.nan


@once
def _curve(fitted: Fitted, name: str, equation: int) -> DoseResponse:
    variable = fitted.cases.variables[name]
    assert isinstance(variable, Number)
    return dose_response(fitted, variable, Effects(fitted).grid(name), equation)
