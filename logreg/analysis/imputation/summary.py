"""What was imputed, what the gaps cost, and the same model on the rows that have none."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from logreg.analysis import contrasts
from logreg.analysis.fitted import Fitted
from logreg.analysis.imputation import context
from logreg.analysis.imputation.imputed import Imputed
from logreg.analysis.procedure import Procedure
from logreg.design import screening
from logreg.design.cases import Cases
from logreg.design.variables import Category
from logreg.errors import DataError
from logreg.memo import once
from logreg.numerics import numerics


@dataclass(frozen=True, eq=False, repr=False)
class Imputation:
    imputed: Imputed

    @classmethod
    def of(cls, fitted: Fitted) -> "Imputation | None":
        return cls(fitted) if isinstance(fitted, Imputed) else None

    def __repr__(self) -> str:
        return f"<Imputation of {sum(self.counts.values()):,} values, {self.n_sets} sets>"

    @property
    def n_sets(self) -> int:
        return self.imputed.pool.inference.n_sets

    @property
    def counts(self) -> dict[str, int]:
        """The values imputed in each column, most first."""
        counts = {name: int(gap.sum()) for name, gap in self.imputed.cases.gaps.items()}
        return dict(sorted(counts.items(), key=lambda item: -item[1]))

    @property
    def incomplete_rows(self) -> int:
        return int(self.imputed.cases.incomplete.sum())

    @property
    def weighted(self) -> list[str]:
        """The imputed columns that bend or interact."""
        return [x for x in self.counts if len(self.imputed.encoding.involving([x])) > 1]

    @property
    def of_clusters(self) -> list[str]:
        """The imputed columns that have one value in each cluster."""
        return context.columns_of_clusters(self.imputed.cases)

    @property
    @once
    @numerics()
    def pooled(self) -> pd.DataFrame:
        """`Analysis.contrasts`, with each one's fraction of `missing_information`."""
        table = contrasts.contrast_table(self.imputed, self.imputed.predictors)
        shares = self.imputed.missing_information()
        return table.assign(missing_information=np.where(table["estimate"].isna(), np.nan, shares))

    @property
    @once
    @numerics()
    def complete(self) -> pd.DataFrame | None:
        """The same comparisons among the complete rows, unless those cannot carry the model."""
        if (fitted := self._complete_fit()) is None:
            return None
        return contrasts.contrast_table(fitted, self.imputed.predictors, like=self.imputed)

    @property
    def complete_rows(self) -> int:
        return len(self._complete_cases().rows)

    @property
    def complete_is_separated(self) -> bool:
        return (fitted := self._complete_fit()) is not None and fitted.fit.separated is not None

    @once
    def _complete_cases(self) -> Cases:
        """As with `missing="drop"`, a row that alone has its level goes too."""
        cases = self.imputed.cases
        used, before = ~cases.incomplete, -1
        codes = [cases.values[x] for x, y in cases.variables.items() if isinstance(y, Category)]
        while before != (before := int(used.sum())):
            for levels in codes:
                used &= ~screening.lone_rows(levels, used, None)
        return replace(cases.take(np.flatnonzero(used)), gaps={})

    @once
    @numerics()
    def _complete_fit(self) -> Fitted | None:
        imputed, cases = self.imputed, self._complete_cases()
        size = imputed.fit.objective.size
        if len(cases.rows) <= size or cases.sampling.df(size) < 2:
            return None
        if not (cases.class_counts.all() and np.ptp(cases.target)):
            return None
        objective = cases.objective(imputed.encoding.matrix(cases.values))
        procedure = Procedure.of(cases, imputed.encoding)
        try:
            fit = procedure.fit(objective)
        except DataError:
            return None
        return Fitted(imputed.settings, cases, imputed.encoding, objective, procedure, fit)
