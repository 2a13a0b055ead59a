"""What a check answers with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Severity = Literal["problem", "warning", "note"]


@dataclass(frozen=True)
class Remedy:
    label: str
    changes: Mapping[str, Any]  # For `Settings.but`.
    is_safe: bool = False  # It keeps the rows, the predictors and the question.


@dataclass(frozen=True)
class Finding:
    """A problem undermines the result, a warning qualifies it, and a note says what was done."""

    kind: str
    severity: Severity
    message: str
    columns: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()
    private: str = ""  # What points to single rows, and so stays out of shared files.
    brief: str = ""  # A warning as a short clause, which the verdict lists.
    is_waived: bool = False  # The check failed, but that does not matter for the model's purpose.


@dataclass(frozen=True)
class Evidence:
    """Figures to draw as bars, and the line past which they are a worry."""

    measure: str
    values: Mapping[str, float] = field(default_factory=dict)
    limit: float | None = None
    is_share: bool = False
    private: bool = False


@dataclass(frozen=True)
class Check:
    kind: str
    question: str
    answer: str
    evidence: Evidence | None = None
    finding: Finding | None = None
    applies: bool = True

    def failed(
        self,
        severity: Severity,
        message: str,
        columns: tuple[str, ...] = (),
        *remedies: Remedy | None,
        private: str = "",
        brief: str = "",
    ) -> "Check":
        finding = Finding(
            self.kind, severity, message, columns, tuple(filter(None, remedies)), private, brief
        )
        return Check(self.kind, self.question, message, self.evidence, finding)

    def skipped(self, answer: str) -> "Check":
        return Check(self.kind, self.question, answer, applies=False)
