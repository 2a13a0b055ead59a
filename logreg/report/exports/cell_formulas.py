"""Expressions as spreadsheet formulas, which Excel 2013 and LibreOffice both calculate.

No formula holds any text of the user's: names and levels are cells, compared with EXACT, to which
* and ? are no wildcards.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from xlsxwriter.utility import quote_sheetname, xl_col_to_name

from logreg.analysis.portable.expressions import Language, Lookup, Step, used_by

ROW = "{row}"  # In a formula, where the number of its own row goes.
UNIX_DAY = 25569  # The first of January 1970, as a spreadsheet counts days.

# Text of digits and a point alone, after any minus. A looser reading would take 1-2 for a date.
_DIGITS = 'SUMPRODUCT(LEN({0})-LEN(SUBSTITUTE({0},{{0,1,2,3,4,5,6,7,8,9,"."}},"")))'
_IS_NUMERAL = (
    'AND(ISNUMBER(FIND(RIGHT(" "&TRIM({0})),"0123456789")),'
    + _DIGITS
    + '+(LEFT(TRIM({0}))="-")=LEN(TRIM({0})))'
)
_NUMERAL = '_xlfn.NUMBERVALUE({0},".",",")'


class Formulas(Language):
    """Each step is a column of one sheet, and each table a block of rows on another."""

    functions: ClassVar = {
        "unknown": "NA()",
        "when": "IF({0},{1},{2})",
        "otherwise": "IFERROR({0},{1})",
        "abs": "ABS({0})",
        "exp": "EXP({0})",
        "ln": "LN({0})",
        "log10": "LOG10({0})",
        "floor": "INT({0})",
        "round": "ROUND({0},0)",
        "power": "POWER({0},{1})",
        "text": '{0}&""',
        # TRIM also shortens the spaces within a label, which would make it another one.
        "trim": 'IF(ISNUMBER(FIND(" "&TRIM({0})," "&{0})),TRIM({0}),{0})',
        "number": f"IF(ISNUMBER({{0}}),{{0}},IF({_IS_NUMERAL},{_NUMERAL},NA()))",
        "day": f"IF(ISNUMBER({{0}}),INT({{0}})-{UNIX_DAY},NA())",
        "year": f"YEAR({{0}}+{UNIX_DAY})",
        "month": f"MONTH({{0}}+{UNIX_DAY})",
    }

    def __init__(self, steps: Sequence[Step], inputs: Mapping[str, str], sheet: str) -> None:
        """`inputs` has a formula for the cell of each column, and `sheet` will hold the tables."""
        self.letters = {step: xl_col_to_name(at) for at, step in enumerate(steps)}
        self.inputs, self._sheet = inputs, quote_sheetname(sheet)
        self.entries: list[tuple[str, str | float, str | float]] = []  # From the sheet's row 2.
        self._tables: dict[tuple, tuple[str, str]] = {}
        self._column = ""

    def name(self, step: Step) -> str:
        return self.letters[step] + ROW

    def input(self, column: str) -> str:
        return self.inputs[column]

    def definition(self, step: Step) -> str:
        self._column = step.column
        return super().definition(step)

    def table(self, column: str, table: Mapping) -> tuple[str, str]:
        """The ranges of its keys and its values."""
        if (key := (column, *table.items())) not in self._tables:
            first = len(self.entries) + 2
            self.entries += [(column, *entry) for entry in table.items()]
            last = len(self.entries) + 1
            keys, values = (f"{self._sheet}!${x}${first}:${x}${last}" for x in "BC")
            self._tables[key] = keys, values
        return self._tables[key]

    def lookup(self, key: str, lookup: Lookup) -> str:
        named = (x.column for x in used_by(lookup))
        keys, values = self.table(self._column or next(named), lookup.table)
        if not isinstance(next(iter(lookup.table)), str):
            return f"INDEX({values},MATCH({key},{keys},0))"
        if lookup.any_case:
            return f"INDEX({values},{first_equal(f'LOWER({keys})', f'LOWER({key})')})"
        return f"INDEX({values},{first_equal(keys, key)})"

    def bands(self, number: str, cuts: Sequence[float]) -> str:
        keys, _ = self.table(self._column, {cut: at for at, cut in enumerate(cuts, 1)})
        return f"SUMPRODUCT(--({keys}<={number}))"


def first_equal(cells: str, text: str) -> str:
    """Its position. SUMPRODUCT makes the comparison one of arrays in any version."""
    return f"SUMPRODUCT(MATCH(1,--EXACT({cells},{text}),0))"
