"""Chained equations: each column with gaps is drawn in turn, given all the others.

A regression that has the outcome among its predictors agrees with a model of straight lines. It
would flatten a bend or an interaction of the column that it fills. Such a column is instead drawn
without the outcome, and the candidates are weighted by how likely the model then finds the row's
outcome (Bartlett, Seaman, White and Carpenter, 2015).
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from logreg.analysis.imputation import context, draws
from logreg.analysis.imputation.draws import Random
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.terms import Main, Term, Values
from logreg.design.variables import Category, Number, Variable, median
from logreg.errors import DataError
from logreg.messages import say
from logreg.models.families import family_for
from logreg.models.matrix import written_out
from logreg.parallel import each
from logreg.progress import checkpoint
from logreg.wording import quoted_column

ROUNDS = 10
# A column with a smaller share of gaps hardly moves any model, so it waits so many rounds to be
# drawn again. The order of the visits does not change the distribution that a chain tends to.
FEW_GAPS, WAIT = 0.05, 3
MOST_CELLS, MOST_PARAMETERS = 10**8, 1500
THREADED_CELLS = 400_000  # With fewer, the threads would only queue for the interpreter.
TINY = 1e-300

Draws = dict[str, np.ndarray]  # For each column, the values that stand in its gaps.


def completed(cases: Cases, drawn: Mapping[str, np.ndarray]) -> Cases:
    values = dict(cases.values)
    for name in drawn.keys() & cases.gaps.keys():
        values[name] = values[name].copy()
        values[name][cases.gaps[name]] = drawn[name]
    return replace(cases, values=values)


def sets_at_once(cells: int) -> int:
    """How many sets of this size are worth working on side by side, and fit in the memory."""
    return max(MOST_CELLS // cells, 1) if cells > THREADED_CELLS else 1


class _Block(NamedTuple):
    """A term, less its first levels, and where it stands in the chain's design."""

    term: Term
    free: np.ndarray  # Positions among the term's columns.
    span: slice

    def of(self, values: Values) -> np.ndarray:
        """(n_rows, n_columns)."""
        return written_out(self.term.part(values))[self.free].T


@dataclass(frozen=True, eq=False)
class Equation:
    """How one column is drawn. Its units are rows, or clusters if it has one value in each."""

    variable: Variable
    blocks: list[_Block]  # The terms that use it, the main one first.
    rows: np.ndarray  # Those to draw.
    known: np.ndarray  # The units that have a value, and those that do not.
    unknown: np.ndarray
    clusters: np.ndarray | None  # Each row's unit.

    @property
    def is_weighted(self) -> bool:
        """Whether it bends or interacts, and so is drawn through the model of the outcome."""
        return len(self.blocks) > 1

    def is_due(self, rounds_left: int) -> bool:
        has_few_gaps = len(self.unknown) < FEW_GAPS * (len(self.known) + len(self.unknown))
        return self.is_weighted or not has_few_gaps or rounds_left % WAIT == 0


@dataclass(eq=False)
class _State:
    """The set as it now stands."""

    values: dict[str, np.ndarray]
    design: np.ndarray  # (n_rows, n_columns)
    gram: np.ndarray
    logistic: draws.LogisticDraws

    def fill(self, equation: Equation, drawn: np.ndarray) -> None:
        rows = equation.rows
        self.values[equation.variable.column][rows] = drawn
        changed = self.design[rows]
        columns = np.r_[tuple(block.span for block in equation.blocks)]
        products = self.gram[columns] - changed[:, columns].T @ changed
        for block in equation.blocks:
            values = {name: self.values[name][rows] for name in block.term.columns}
            self.design[rows, block.span] = changed[:, block.span] = block.of(values)
        products += changed[:, columns].T @ changed
        self.gram[columns], self.gram[:, columns] = products, products.T


def _as_learned_here(variable: Variable, cases: Cases) -> Variable:
    """Scaled by these rows alone, and the same whichever level is the reference."""
    if isinstance(variable, Category):
        return replace(variable, reference=variable.levels[0])
    values = cases.values[variable.column]
    if not len(known := values[~np.isnan(values)]):
        return variable
    fill = median(known, None) if variable.column in cases.gaps else None
    return replace(variable, centre=known.mean(), scale=known.std() or 1.0, fill=fill)


class Chain:
    """Its design holds the intercept, the model's terms, the context and then the outcome."""

    def __init__(self, cases: Cases, encoding: Encoding) -> None:
        self.cases, self._first_fits = cases, draws.LogisticDraws()
        self._start = dict(cases.values)
        self._blocks = self._lay_out(encoding)
        clusters = context.clusters_of(cases)
        names = [name for name, gap in cases.gaps.items() if gap.any() and not gap.all()]
        names.sort(key=lambda name: (cases.gaps[name].sum(), name))
        of_clusters = context.columns_of_clusters(cases)
        self.equations = [
            self._equation(name, clusters if name in of_clusters else None) for name in names
        ]
        of_rows = [name for name in names if name not in of_clusters]
        weights = context.weight_columns(cases)
        outcome = context.as_columns(cases.outcome, cases.target)
        self._fixed = [
            weights,
            context.group_columns(cases, context.strata_of(cases), of_rows),
            context.group_columns(cases, clusters, of_rows),
            np.vstack([outcome, *(outcome * weight for weight in weights)]),
        ]
        ends = self._blocks[-1].span.stop + np.cumsum(list(map(len, self._fixed)))
        self._of_cluster, self._of_outcome = slice(*ends[1:3]), slice(*ends[2:4])
        self._width = int(ends[-1])
        self._check()

    def _lay_out(self, encoding: Encoding) -> list[_Block]:
        variables = {x: _as_learned_here(y, self.cases) for x, y in encoding.variables.items()}
        blocks, start, everyone = [], 1, np.ones(len(self.cases.rows))
        for term in encoding.terms:
            term = term.relearned(variables, self.cases.values, everyone)
            free = np.delete(np.arange(term.width), term.references())
            blocks.append(_Block(term, free, slice(start, start := start + len(free))))
        return blocks

    def _equation(self, name: str, clusters: np.ndarray | None) -> Equation:
        blocks = [block for block in self._blocks if name in block.term.columns]
        blocks.sort(key=lambda block: not isinstance(block.term, Main))
        gap = lacking = self.cases.gaps[name]
        if clusters is not None:  # A cluster's value, if any of its rows has it, goes to them all.
            source = np.full(clusters.max() + 1, -1)
            source[clusters[~gap]] = np.flatnonzero(~gap)
            lacking, values = source < 0, self._start[name]
            gap = lacking[clusters]
            self._start[name] = np.where(gap, values, values[source[clusters]])
        rows, known, unknown = map(np.flatnonzero, (gap, ~lacking, lacking))
        return Equation(self.cases.variables[name], blocks, rows, known, unknown, clusters)

    def _check(self) -> None:
        if self._width * len(self.cases.rows) > MOST_CELLS:
            raise DataError(
                say(
                    "Multiple imputation is limited to {limit:,} cells, of {rows} times "
                    "coefficients. Use fewer {rows}, predictors or levels.",
                    limit=MOST_CELLS,
                )
            )
        for equation in (x for x in self.equations if len(x.rows)):
            name, span = quoted_column(equation.variable.column), equation.blocks[0].span
            if (n_equations := span.stop - span.start) > 1 and n_equations * (
                self._width - n_equations
            ) > MOST_PARAMETERS:
                raise DataError(
                    say(
                        "{column} has too many levels for multiple imputation beside these "
                        "predictors: its model would need over {limit:,} coefficients. Merge its "
                        "levels, or leave it out.",
                        column=name,
                        limit=MOST_PARAMETERS,
                    )
                )
            if equation.is_weighted and equation.clusters is not None:
                raise DataError(
                    say(
                        "{column} has one value for each subject or cluster, and multiple "
                        "imputation does not support a bend or an interaction of such a column "
                        "with gaps. Remove that term, or leave out the incomplete {rows}.",
                        column=name,
                    )
                )

    def run(self, random: Random) -> Draws:
        """The first completed set."""
        return self._run(random, self._first_fits)

    def run_more(self, randoms: Sequence[Random]) -> Iterator[Draws]:
        """Independent sets, side by side. Each one's fits start from those of the first set."""
        threads = sets_at_once(self._width * len(self.cases.rows))
        return each(lambda x: self._run(x, self._first_fits.copy()), randoms, max_threads=threads)

    def _run(self, random: Random, logistic: draws.LogisticDraws) -> Draws:
        values = {x: y.copy() if x in self.cases.gaps else y for x, y in self._start.items()}
        design = np.ones((len(self.cases.rows), self._width))
        for block in self._blocks:
            design[:, block.span] = block.of(values)
        design[:, self._blocks[-1].span.stop :] = np.vstack(self._fixed).T
        state = _State(values, design, np.dot(design.T, design), logistic)
        equations = [equation for equation in self.equations if len(equation.rows)]
        # The first round leaves out the columns not yet drawn. A start from random values would
        # take many rounds to forget where close relatives are missing together.
        for at, equation in enumerate(equations):
            self._draw(state, equation, equations[at:], random, exact=False)
        for remaining in reversed(range(ROUNDS - 1)):
            for equation in (x for x in equations if x.is_due(remaining)):
                if equation.is_weighted:
                    self._draw_weighted(state, equation, random, exact=not remaining)
                else:
                    self._draw(state, equation, [equation], random, exact=not remaining)
        names = (equation.variable.column for equation in self.equations)
        return {name: values[name][self.cases.gaps[name]] for name in names}

    def _columns(self, without: Collection[Equation], *spans: slice) -> np.ndarray:
        used = np.ones(self._width, bool)
        for span in (*spans, *(block.span for equation in without for block in equation.blocks)):
            used[span] = False
        return np.flatnonzero(used)

    def _draw(
        self,
        state: _State,
        equation: Equation,
        without: list[Equation],
        random: Random,
        exact: bool,
    ) -> None:
        """By a regression on the other columns and the outcome, among the units with a value."""
        checkpoint()
        name, known, unknown = equation.variable.column, equation.known, equation.unknown
        design, values, used = state.design, state.values[name], self._columns(without)
        gram = state.gram
        if (clusters := equation.clusters) is not None:
            shares = 1 / np.bincount(clusters)[clusters]
            design = sparse.csr_array((shares, (clusters, np.arange(len(clusters))))) @ design
            values = values[np.unique(clusters, return_index=True)[1]]
            gram, used = design.T @ design, self._columns(without, self._of_cluster)
        lacking = design[unknown]
        if isinstance(equation.variable, Number):
            target = equation.blocks[0].span.start
            mode, theta, _ = draws.linear(gram - lacking.T @ lacking, target, used, random)
            means = design @ mode
            donors = draws.matched(means[known], means[unknown], lacking @ theta, random)
            drawn = values[known[donors]]
        else:
            weights = np.ones(len(design))
            weights[unknown] = 0
            regression = draws.Regression(design, used, values, weights)
            levels, chances = self._chances(state, name, regression, lacking, random, exact)
            drawn = levels[draws.chosen(chances, random)]
        if clusters is not None:
            drawn = drawn[np.searchsorted(unknown, clusters[equation.rows])]
        state.fill(equation, drawn)

    def _chances(
        self,
        state: _State,
        name: str,
        regression: draws.Regression,
        lacking: np.ndarray,
        random: Random,
        exact: bool,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The levels that it has, and their log chances in `lacking`: (n_levels, n_lacking)."""
        present = np.bincount(regression.target, regression.weights) > 0
        levels, raw = np.flatnonzero(present), np.zeros((1, len(lacking)))
        if len(levels) > 1:
            target = (np.cumsum(present) - 1).clip(0)[regression.target]
            table = state.logistic.draw(
                name, family_for(len(levels)), regression._replace(target=target), random, exact
            )
            raw = np.vstack([raw, table @ lacking[:, regression.used].T])
        return levels, raw

    def _draw_weighted(
        self, state: _State, equation: Equation, random: Random, exact: bool
    ) -> None:
        """Candidates by a regression among all rows as they now stand, weighted by the outcome."""
        checkpoint()
        name, rows, design = equation.variable.column, equation.rows, state.design
        values, used = state.values[name], self._columns([equation], self._of_outcome)
        if isinstance(equation.variable, Number):
            target = equation.blocks[0].span.start
            means = design @ draws.linear(state.gram, target, used, random).theta
            candidates, prior = values[draws.neighbours(means, rows, random)], np.zeros(1)
        else:
            regression = draws.Regression(design, used, values)
            levels, prior = self._chances(state, name, regression, design[rows], random, exact)
            candidates = np.repeat(levels[:, None], len(rows), axis=1)
        likelihood = self._log_likelihood(state, equation, candidates, random, exact)
        state.fill(
            equation, candidates[draws.chosen(prior + likelihood, random), np.arange(len(rows))]
        )

    def _log_likelihood(
        self,
        state: _State,
        equation: Equation,
        candidates: np.ndarray,
        random: Random,
        exact: bool,
    ) -> np.ndarray:
        """Of each row's outcome, with each candidate in its gap: (n_candidates, n_rows)."""
        rows, first = equation.rows, self._of_outcome.start
        design = state.design

        def raw_prediction(table: np.ndarray) -> np.ndarray:
            """(n_equations, n_candidates × n_rows)."""
            others = self._columns([equation], self._of_outcome)
            raw = np.tile(table[:, others] @ design[rows][:, others].T, len(candidates))
            for block in equation.blocks:
                tried = {
                    x: np.tile(state.values[x][rows], len(candidates)) for x in block.term.columns
                }
                tried[equation.variable.column] = candidates.ravel()
                raw += table[:, block.span] @ block.of(tried).T
            return raw

        if isinstance(self.cases.outcome, Number):
            _, theta, sigma = draws.linear(state.gram, first, np.arange(first), random)
            means = raw_prediction(theta[None]).reshape(candidates.shape)
            return -np.square((design[rows, first] - means) / sigma) / 2
        classes, target = np.unique(self.cases.target, return_inverse=True)
        if len(classes) < 2:
            return np.zeros(candidates.shape)
        family = family_for(len(classes), self.cases.family.name == "ordinal")
        regression = draws.Regression(design, np.arange(first), target)
        table = state.logistic.draw(None, family, regression, random, exact)
        chances = family.predict(raw_prediction(table)).reshape(-1, *candidates.shape)
        return np.log(np.take_along_axis(chances, target[rows][None, None], axis=0)[0] + TINY)
