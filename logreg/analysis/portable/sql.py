"""An expression as SQL: a scalar subquery over the columns of the row around it."""

import re
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import ClassVar

from logreg.analysis.model import Model
from logreg.analysis.portable.expressions import Language, Lookup, Node, Step, steps_of, used_by
from logreg.analysis.portable.scoring import Scoring
from logreg.design.variables import matching
from logreg.errors import DataError
from logreg.messages import say
from logreg.wording import named, quoted, quoted_column

MOST_COLUMNS = 1600  # Of one SELECT. PostgreSQL takes 1,664, and SQLite 2,000.
_CONTROL = r"[\x00-\x1f\x7f]"
_SHARED = {
    "unknown": "NULL",
    "when": "CASE WHEN {0} THEN {1} ELSE {2} END",
    "otherwise": "coalesce({0}, {1})",
    "abs": "abs({0})",
    "ln": "ln({0})",
    "log10": "log10({0})",
    "floor": "floor({0})",
    "round": "round({0})",
    "power": "power({0}, {1})",
}


class Sql(Language):
    title: ClassVar[str]

    def __init__(self) -> None:
        self._names: dict[Step, str] = {}
        self._uses: Counter[str] = Counter()

    def query(self, result: Node) -> str:
        """The steps of one depth are one SELECT, which also passes on what later ones need."""
        final = Step("result", "", result)
        depths = steps_of(final)
        last_use = dict.fromkeys(depths, 0)
        for step, depth in depths.items():
            last_use |= {used: max(last_use[used], depth) for used in used_by(step)}
        stages = []
        for at in range(depths[final]):
            new = [f"{self.definition(x)} AS {self.name(x)}" for x in depths if depths[x] == at]
            passed = [self.name(x) for x in depths if depths[x] < at < last_use[x]]
            if len(new) + len(passed) > MOST_COLUMNS:
                raise DataError(
                    say("This model has too many predictors for one SQL expression. Use fewer.")
                )
            items = ",\n    ".join([*new, ", ".join(passed)] if passed else new)
            source = f"FROM step_{at} " if at else ""
            # The offset keeps the planner from copying a step into each place that uses it.
            stages.append(f"  step_{at + 1} AS (SELECT\n    {items}\n  {source}LIMIT 1 OFFSET 0)")
        body = ",\n".join(stages)
        return f"(WITH\n{body}\nSELECT {self.definition(final)}\nFROM step_{len(stages)})"

    def name(self, step: Step) -> str:
        """Of letters and digits alone, and with a number, so that it is no keyword."""
        if step not in self._names:
            stem = "_".join([step.role, *re.findall("[a-z0-9]+", step.column.lower())])[:40]
            self._uses[stem] += 1
            self._names[step] = f"{stem}_{self._uses[stem]}"
        return self._names[step]

    def lookup(self, key: str, lookup: Lookup) -> str:
        keys = defaultdict(list)
        for entry, value in lookup.table.items():
            if lookup.any_case:  # Of ASCII letters alone, as in both databases.
                entry = entry.encode().lower().decode()
            spelled = self.text(entry) if isinstance(entry, str) else self.spell(entry)
            keys[self.spell(value)].append(spelled)
        key = f"lower({key})" if lookup.any_case else key
        if all(len(group) == 1 for group in keys.values()):
            return _case(key, [(group[0], value) for value, group in keys.items()])
        return _case("", [(f"{key} IN ({', '.join(x)})", value) for value, x in keys.items()])

    def bands(self, number: str, cuts: Sequence[float]) -> str:
        under = [(f"{number} < {self.spell(cut)}", str(at)) for at, cut in enumerate(cuts)]
        return _case("", [*under, (f"{number} >= {self.spell(cuts[-1])}", str(len(cuts)))])

    @abstractmethod
    def text(self, text: str) -> str: ...


def _case(subject: str, branches: Sequence[tuple[str, str]]) -> str:
    gap = " " if len(branches) < 3 else "\n      "
    whens = "".join(f"{gap}WHEN {condition} THEN {value}" for condition, value in branches)
    return f"CASE {subject}".rstrip() + f"{whens} END"


class Sqlite(Sql):
    title = "SQLite"
    functions: ClassVar = _SHARED | {
        "exp": "exp({0})",
        "text": "coalesce(CAST({0} AS TEXT), '')",
        "trim": "trim({0}, char(32, 9, 10, 13))",
        # Text equals its cast only if all of it is a numeral.
        "number": "CASE WHEN CAST({0} AS NUMERIC) = {0} THEN CAST({0} AS REAL) END",
        "day": "CASE WHEN date(substr({0}, 1, 10), '+0 days') = substr({0}, 1, 10) "
        "THEN julianday(substr({0}, 1, 10)) - 2440587.5 END",
        "year": "CAST(strftime('%Y', {0} + 2440587.5) AS REAL)",
        "month": "CAST(strftime('%m', {0} + 2440587.5) AS REAL)",
    }

    def input(self, column: str) -> str:
        """In double quotes, the name of a column that is not there would pass for text."""
        return "`{}`".format(column.replace("`", "``"))

    def text(self, text: str) -> str:
        """Line breaks are spelled out, since copying and saving can change them."""
        literal = "'{}'".format(text.replace("'", "''"))
        return re.sub(_CONTROL, lambda found: f"' || char({ord(found[0])}) || '", literal)


class Postgresql(Sql):
    """Each cell is taken as text, which suits any type of column, and then as a float."""

    title = "PostgreSQL"
    functions: ClassVar = _SHARED | {
        "exp": "exp(CAST({0} AS float8))",
        "text": "coalesce({0}, '')",
        "trim": r"btrim({0}, E' \t\n\r')",
        # Within 1e-150 and 1e150, where no cast and no quotient raises an error.
        "number": "CASE WHEN length({0}) < 50 AND {0} ~ "
        "'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9][0-9]?)? *$' "
        "THEN CAST({0} AS float8) END",
        "day": "CASE WHEN {0} !~ '^[1-9][0-9]{{3}}-(0[1-9]|1[0-2])-[0-3][0-9]' THEN NULL "
        "WHEN to_char(CAST(left({0}, 8) || '01' AS date) + CAST(substr({0}, 9, 2) AS integer) - 1, "
        "'YYYY-MM-DD') = left({0}, 10) "
        "THEN CAST(CAST(left({0}, 10) AS date) - DATE '1970-01-01' AS float8) END",
        "year": "date_part('year', DATE '1970-01-01' + CAST({0} AS integer))",
        "month": "date_part('month', DATE '1970-01-01' + CAST({0} AS integer))",
    }

    def query(self, result: Node) -> str:
        return f"CAST({super().query(result)} AS float8)"

    def input(self, column: str) -> str:
        return 'CAST("{}" AS text) COLLATE "C"'.format(column.replace('"', '""'))

    def text(self, text: str) -> str:
        """An escape string means the same whatever `standard_conforming_strings` is."""
        if "\0" in text:  # No cell can hold it.
            return "NULL"
        literal = "'{}'".format(text.replace("'", "''"))
        escaped = re.sub(rf"{_CONTROL}|\\", lambda x: f"\\x{ord(x[0]):02x}", literal)
        return literal if escaped == literal else f"E{escaped}"


DIALECTS: dict[str, type[Sql]] = {"postgresql": Postgresql, "sqlite": Sqlite}


def model_sql(model: Model, dialect: str, level: str | None = None) -> str:
    if dialect not in DIALECTS:
        raise DataError(
            say(
                "There is no SQL dialect {dialect}. Choose {dialects}.",
                dialect=quoted(dialect),
                dialects=named(DIALECTS, last="or"),
            )
        )
    return DIALECTS[dialect]().query(Scoring.of(model).predictions[_output(model, level)])


def _output(model: Model, level: str | None) -> int:
    classes, outcome = model.classes, quoted_column(model.outcome.column)
    if level is None and len(classes) < 3:
        return len(classes) // 2
    if not classes:
        raise DataError(say("{outcome} is a number, and has no classes.", outcome=outcome))
    if level is None or (output := matching([str(level)], classes)[0]) < 0:
        raise DataError(
            say(
                "Name the class of {outcome} whose chance the SQL should give: {classes}.",
                outcome=outcome,
                classes=named(classes, 8, "or"),
            )
        )
    return output
