"""One predictor against two classes: the problem that most lessons look at."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from logreg.charts.lessons import Points
from logreg.design.variables import Number
from logreg.estimators import LinearRegression
from logreg.lessons.rows import Rows
from logreg.memo import once
from logreg.messages import amount, column, say
from logreg.models.fitting import Fit, fit_logistic
from logreg.models.matrix import Matrix
from logreg.models.objectives import Softmax
from logreg.wording import number, quoted, quoted_column, value


@dataclass(frozen=True, eq=False)
class Study:
    """A θ here is (intercept, slope) on the standardised predictor."""

    rows: Rows
    variable: Number
    x: np.ndarray  # (rows,), in the predictor's units.
    y: np.ndarray  # (rows,) of 0 and 1.

    @classmethod
    def of(cls, rows: Rows, name: str) -> "Study":
        x = rows.columns[name]
        return cls(rows, Number.learn(name, ".", x, None, False), x, rows.two.codes)

    def take(self, rows: np.ndarray | slice) -> "Study":
        """Some of the rows, on the same scale, so that coefficients can be compared."""
        return replace(self, x=self.x[rows], y=self.y[rows])

    @property
    def name(self) -> str:
        return quoted_column(self.variable.column)

    @property
    def event(self) -> str:
        return quoted(self.rows.two.names[1])

    @property
    def slope_unit(self) -> str:
        return say(
            "{amount} more in {predictor} (one standard deviation)",
            amount=self.amount(number(self.variable.scale)),
            predictor=self.name,
        )

    @property
    def points(self) -> Points:
        return Points(
            self.x, self.y, column(self.variable.column), say("Chance of {event}", event=self.event)
        )

    @property
    @once
    def objective(self) -> Softmax:
        return Softmax(Matrix([self.variable.standardised(self.x)[None]], len(self.x)), self.y)

    @property
    @once
    def fit(self) -> Fit:
        return fit_logistic(self.objective)

    @property
    def best(self) -> np.ndarray:
        return self.fit.spread(2)[0]

    @property
    @once
    def line(self) -> np.ndarray:
        """The θ of linear regression."""
        model = LinearRegression().fit(self.variable.standardised(self.x)[:, None], self.y)
        return np.append(model.intercept_, model.coef_)

    @property
    def grid(self) -> np.ndarray:
        """Values to draw a curve through, a little beyond the rows at both ends."""
        margin = 0.03 * np.ptp(self.x)
        return np.linspace(self.x.min() - margin, self.x.max() + margin, 300)

    def scores(self, theta: np.ndarray, x: np.ndarray) -> np.ndarray:
        return theta[0] + theta[1] * self.variable.standardised(x)

    def chances(self, theta: np.ndarray, x: np.ndarray) -> np.ndarray:
        return expit(self.scores(theta, x))

    def cost(self, theta: np.ndarray) -> float:
        return self.objective.losses(self.scores(theta, self.x)[None]) / len(self.x)

    def crossing(self, theta: np.ndarray, score: float = 0.0) -> float:
        """The predictor's value where θ gives this score; NaN if it is flat."""
        if theta[1] == 0:
            return np.nan
        return float(self.variable.centre + self.variable.scale * (score - theta[0]) / theta[1])

    def amount(self, figure: str) -> str:
        return amount(self.variable.column, figure)

    def shown(self, x: float) -> str:
        """A value of the predictor, to the digits that matter against its spread."""
        return value(round(x, 1 - int(np.floor(np.log10(self.variable.scale)))))

    def shares(self, groups: int = 8) -> tuple[np.ndarray, np.ndarray]:
        """The mean value and the event's share in groups of neighbouring rows."""
        edges = np.quantile(self.x, np.arange(1, groups) / groups)
        group = np.unique(np.digitize(self.x, edges), return_inverse=True)[1]
        sizes = np.bincount(group)
        return np.bincount(group, self.x) / sizes, np.bincount(group, self.y) / sizes
