"""The one record of what the user chose."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal

from logreg.design.formulas import Computed
from logreg.design.row_rules import Holdout, Keep, as_text, as_texts
from logreg.errors import DataError
from logreg.messages import Label, say
from logreg.models.descent import Descent
from logreg.wording import listed, quoted

AUTO = "auto"
SOLVERS = ("newton", "batch", "per_row")
# How results are laid out for readers. A saved model holds none of it.
PRESENTATION = (
    *("described", "describe_by", "describe_with", "steps"),
    *("exposure", "adjust_first", "subgroups", "title", "author", "note"),
)
WORDS = ("labels", "row_words", *PRESENTATION)  # They go with the table, and not with a model.
UNFITTED = ("threshold", *WORDS)  # No fit depends on these.


@dataclass(frozen=True)
class Survey:
    """The columns that describe how a survey was sampled. Each is optional."""

    weights: str | None = None
    strata: str | None = None
    clusters: str | None = None

    @property
    def columns(self) -> list[str]:
        return [name for name in (self.weights, self.strata, self.clusters) if name is not None]


@dataclass(frozen=True)
class Settings:
    """An analysis is a pure function of a table and these. None, or empty, means the default."""

    outcome: str
    predictors: tuple[str, ...] | None = None
    event: str | None = None
    categorical: tuple[str, ...] = ()
    numerical: tuple[str, ...] = ()
    reference: Mapping[str, str] = field(default_factory=dict)
    weights: str | None = AUTO  # By default, the column that an SPSS file is weighted by.
    groups: str | None = AUTO
    keep: Mapping[str, Keep] = field(default_factory=dict)
    merge: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    bands: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    missing: Literal["drop", "fill", "impute"] = "drop"
    splines: tuple[str, ...] = ()
    interactions: tuple[tuple[str, str], ...] = ()
    l2: float | Literal["cv"] = 0.0
    solver: str = "newton"
    descent: Descent = field(default_factory=Descent)
    threshold: float = 0.5
    drop_duplicates: bool = False
    labels: Mapping[str, Label] = field(default_factory=dict)
    row_words: tuple[str, str] | None = None  # What one row is, and several: "patient", "patients".
    known_beforehand: tuple[str, ...] = ()  # Predictors that the user says are no leak.
    computed: tuple[Computed, ...] = ()  # Each may use the ones before it.
    order: tuple[str, ...] | None = None  # The outcome's labels, from low to high.
    off_scale: tuple[str, ...] = ()  # Those with no place in it, which count as missing.
    survey: Survey | None = None
    matched: str | None = None  # The column that names the matched sets.
    trials: str | None = None  # The outcome counts events out of this column.
    overdispersed: bool = False  # Whether the trials of a row are a cluster.
    test: Holdout | None = None  # Rows that are set aside before anything is learned.
    goal: Literal["explain", "predict"] = "explain"
    l1: float | Literal["cv", "1se"] = 0.0  # "1se": the strongest within a standard error of "cv".
    backward: bool = False  # Whether to drop predictors by AIC.
    described: tuple[str, ...] | None = None  # The rows of Table 1. By default, the predictors.
    describe_by: str | None = AUTO  # Its columns. By default the outcome; None is overall only.
    describe_with: Literal["test", "smd", "none"] = "test"  # How it compares them.
    steps: Mapping[str, float | Literal["sd"]] = field(default_factory=dict)  # Of odds ratios.
    exposure: str | None = None  # The predictor that is the question.
    adjust_first: tuple[str, ...] | None = None  # What Model 2 adjusts it for.
    subgroups: tuple[str, ...] | None = None  # The columns within whose levels it is estimated.
    title: str = ""  # Of the reports, as are the next two.
    author: str = ""
    note: str = ""

    def __post_init__(self) -> None:
        try:
            vars(self).update(self._tidied())
        except DataError:
            raise
        except (TypeError, ValueError, AttributeError) as error:
            raise DataError(
                say("A setting has the wrong form: {error}.", error=str(error))
            ) from None
        if self.l2 != "cv" and not 0 <= self.l2 < math.inf:
            raise DataError(say('The L2 strength must be a number that is 0 or more, or "cv".'))
        if not isinstance(self.l1, str) and not 0 <= self.l1 < math.inf:
            raise DataError(
                say('The L1 strength must be a number that is 0 or more, "cv" or "1se".')
            )
        if self.solver not in SOLVERS:
            raise DataError(
                say(
                    "The solver must be one of {solvers}, not {given!r}.",
                    solvers=listed(SOLVERS),
                    given=self.solver,
                )
            )
        if self.missing not in ("drop", "fill", "impute"):
            raise DataError(
                say(
                    'Missing values are "drop", "fill" or "impute", not {given!r}.',
                    given=self.missing,
                )
            )
        if self.goal not in ("explain", "predict"):
            raise DataError(
                say('The goal is "explain" or "predict", not {given!r}.', given=self.goal)
            )
        if self.describe_with not in ("test", "smd", "none"):
            raise DataError(
                say(
                    'Table 1 compares with "test", "smd" or "none", not {given!r}.',
                    given=self.describe_with,
                )
            )
        if not all(step == "sd" or 0 < step < math.inf for step in self.steps.values()):
            raise DataError(say('A step must be a number above 0, or "sd".'))
        if not 0 <= self.threshold <= 1:
            raise DataError(say("The threshold must lie between 0 and 1."))
        if not all(math.isfinite(cut) for cuts in self.bands.values() for cut in cuts):
            raise DataError(say("Bands must be cut at finite numbers."))

    def _tidied(self) -> dict[str, Any]:
        """Lists as tuples and labels as text, so that equal choices compare equal."""
        pairs = [(str(one), str(other)) for one, other in self.interactions]
        return {
            "outcome": str(self.outcome),
            **{
                name: None if (names := getattr(self, name)) is None else as_texts(names)
                for name in ("predictors", "described", "adjust_first", "subgroups")
            },
            **{
                name: _column(name, getattr(self, name))
                for name in ("weights", "groups", "matched", "trials", "describe_by", "exposure")
            },
            **{
                name: str(getattr(self, name) or "").strip() for name in ("title", "author", "note")
            },
            "steps": {str(name): x if x == "sd" else float(x) for name, x in self.steps.items()},
            "event": None if self.event is None else as_text(self.event),
            **{
                name: as_texts(getattr(self, name))
                for name in ("categorical", "numerical", "splines", "known_beforehand")
            },
            "reference": _text_map(self.reference or {}),
            "keep": {
                str(name): rule if isinstance(rule, Keep) else Keep(**rule)
                for name, rule in self.keep.items()
            },
            "merge": {str(name): _text_map(to) for name, to in self.merge.items() if to},
            "bands": {
                str(name): tuple(sorted({float(cut) for cut in cuts}))
                for name, cuts in self.bands.items()
                if len(cuts)
            },
            "interactions": tuple(
                pair for at, pair in enumerate(pairs) if not {pair, pair[::-1]} & set(pairs[:at])
            ),
            "computed": tuple(
                step if isinstance(step, Computed) else Computed(**step) for step in self.computed
            ),
            "order": None if self.order is None else _order(self.order),
            "off_scale": as_texts(self.off_scale) if self.order else (),
            "survey": None if self.survey is None else _survey(self.survey),
            "test": self.test if isinstance(self.test, Holdout | None) else Holdout(**self.test),
            # A model for prediction must be able to score every row.
            "missing": "fill" if (self.goal, self.missing) == ("predict", "drop") else self.missing,
            "overdispersed": bool(self.overdispersed),
            "l2": self.l2 if self.l2 == "cv" else float(self.l2),
            "l1": self.l1 if self.l1 in ("cv", "1se") else float(self.l1),
            "backward": bool(self.backward),
            "threshold": float(self.threshold),
            "drop_duplicates": bool(self.drop_duplicates),
            "labels": {str(name): _label(label) for name, label in self.labels.items()},
            "row_words": None if self.row_words is None else _pair(*self.row_words),
            "descent": self.descent
            if isinstance(self.descent, Descent)
            else Descent(**self.descent),
        }

    def but(self, **changes: Any) -> "Settings":
        return replace(self, **changes)

    def taking(self, names: Iterable[str], other: "Settings") -> "Settings":
        """With these fields as `other` has them."""
        return self.but(**{name: getattr(other, name) for name in names})

    def reset(self, names: Iterable[str]) -> "Settings":
        return self.taking(names, Settings(self.outcome))

    def with_predictors(self, predictors: Iterable[str]) -> "Settings":
        """With these predictors, and only the bends and interactions that they still allow."""
        chosen = tuple(predictors)
        return self.but(
            predictors=chosen,
            splines=[name for name in self.splines if name in chosen],
            interactions=[pair for pair in self.interactions if set(pair) <= set(chosen)],
        )

    def changes(self) -> dict[str, Any]:
        """The outcome and whatever differs from the defaults, as plain values."""
        defaults, plain = Settings(self.outcome), asdict(self)
        return {
            name: plain[name]
            for name in (setting.name for setting in fields(self))
            if name == "outcome" or getattr(self, name) != getattr(defaults, name)
        }

    def columns(self) -> list[str]:
        """The columns that the table itself must have."""
        computed = {step.name for step in self.computed}
        return [name for name in self.named_columns() if name not in computed]

    def named_columns(self) -> list[str]:
        """Every column that a setting uses, computed or not. The outcome is the first."""
        return [
            self.outcome,
            *(
                name
                for name in (self.weights, self.groups, self.describe_by)
                if name and name != AUTO
            ),
            *(name for name in (self.matched, self.trials, self.exposure) if name is not None),
            *(self.survey.columns if self.survey else ()),
            *([self.test.column] if self.test and self.test.column is not None else ()),
            *(self.predictors or ()),
            *self.categorical,
            *self.numerical,
            *self.reference,
            *self.keep,
            *self.merge,
            *self.bands,
            *self.splines,
            *self.known_beforehand,
            *self.steps,
            *(self.described or ()),
            *(self.adjust_first or ()),
            *(self.subgroups or ()),
            *(name for pair in self.interactions for name in pair),
            *(name for step in self.computed for name in step.columns),
        ]


def _column(setting: str, given: Any) -> str | None:
    if not isinstance(given, str) and isinstance(given, Iterable):
        raise TypeError(f"{setting} takes the name of a column, not its values")
    return None if given is None else str(given)


def _order(labels: Any) -> tuple[str, ...]:
    if isinstance(labels, str) or not 2 <= len(order := as_texts(labels := list(labels))) == len(
        labels
    ):
        raise DataError(say("The order must list two labels or more, each once, from low to high."))
    return order


def _survey(given: Survey | Mapping[str, Any]) -> Survey | None:
    roles = asdict(given) if isinstance(given, Survey) else dict(given)
    if unknown := roles.keys() - {role.name for role in fields(Survey)}:
        raise DataError(
            say(
                'A survey has "weights", "strata" and "clusters", but no {unknown}.',
                unknown=listed(map(quoted, sorted(unknown))),
            )
        )
    survey = Survey(**{role: str(name) for role, name in roles.items() if name is not None})
    return survey if survey.columns else None


def _label(given: Label | Mapping[str, Any] | str) -> Label:
    if not isinstance(given, Label):
        given = Label(given) if isinstance(given, str) else Label(**given)
    return Label(str(given.text), str(given.unit), _text_map(given.codes))


def _pair(one: str, several: str) -> tuple[str, str]:
    return str(one), str(several)


def _text_map(labels: Mapping[Any, Any]) -> dict[str, str]:
    return {as_text(key): as_text(label) for key, label in labels.items()}
