"""Which column a person most likely wants to explain."""

from logreg.design.names import word_set, words_in
from logreg.design.roles import FEW_VALUES, Column, assign_roles
from logreg.design.settings import Settings
from logreg.tables import NO_WORDS, YES_WORDS, Table, fold_label

_OUTCOMES = word_set(
    "outcome target label y response result churn churned survived died death dead default "
    "defaulted event diagnosis disease left attrition exited converted admit admitted passed fraud "
    "survive success relapse approved purchased"
)
_GIVEN = word_set("sex gender male female race age year month treat treatment trt arm")


def guess_outcome(table: Table) -> str:
    """The column that a person would most likely want to predict."""
    columns = assign_roles(table, Settings(table.columns[-1]))

    def promise(column: Column) -> tuple[bool, ...]:
        distinct = column.profile.distinct or column.profile.present
        usable = column.role != "left_out" and distinct > 1
        usable &= column.profile.kind == "number" or distinct <= FEW_VALUES
        two = distinct == 2
        labels = set(map(fold_label, table.labels(column.name).levels)) if two else {""}
        last_label = column.name == table.columns[-1] and (two or column.profile.kind == "category")
        flag = labels <= YES_WORDS | NO_WORDS | {"0", "1"}
        first = flag and column.name == next(c.name for c in columns.values() if not c.private)
        named_so = bool(_OUTCOMES.intersection(words_in(column.name)))
        given = fold_label(column.name) in _GIVEN | {"freq"}
        return usable, named_so, not given, last_label, first, flag, two

    return max(reversed(columns.values()), key=promise).name
