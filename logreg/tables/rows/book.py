"""Choose the sheet of a workbook that holds the table."""

from dataclasses import replace

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables.arrays import as_text
from logreg.tables.cells.levels import fold
from logreg.tables.quoting import LISTED, quoted_cell
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import Book, CellGrid, NoTableError, Note, UnreadableError
from logreg.tables.rows.sheet import grid_from_sheet
from logreg.wording import named

_FEW_ROWS = 15
_LONGEST_CODEBOOK = 1_000


def grid_from_book(book: Book, options: ReadOptions) -> CellGrid:
    if options.sheet is not None:
        if options.sheet not in book.names:
            raise DataError(
                say(
                    "The workbook has no sheet “{name}”; choose one of {names}.",
                    name=options.sheet,
                    names=named(book.names, LISTED),
                )
            )
        return _read(book, options.sheet, options)

    grids: list[CellGrid] = []
    refusals: list[DataError] = []
    for name in book.visible or book.names:
        try:
            grids.append(_read(book, name, options))
        except (NoTableError, UnreadableError) as refusal:
            refusals.append(refusal)
            continue
        if _is_table(grids[-1]) and not _may_describe_data(grids[-1]):
            break
    tables = [grid for grid in grids if _is_table(grid) and not _describes_any(grid, grids)]
    unread = [refusal for refusal in refusals if isinstance(refusal, UnreadableError)]
    if not tables and (unread or not grids):
        raise next(
            iter(unread + refusals), DataError(say("The workbook is empty; add the table to it."))
        )
    grid = tables[0] if tables else max(grids, key=lambda g: len(g.row_numbers) * len(g.columns))
    if len(book.names) > 1:
        name = str(grid.found.sheet)
        message = say(
            "Sheet {number} of {total} was read.",
            number=book.names.index(name) + 1,
            total=len(book.names),
        )
        passed = [
            Note("sheet", say("A sheet could not be read."), detail=str(why)) for why in unread
        ]
        grid.notes[:0] = [
            Note("sheet", message, detail=say("Its name is {name}.", name=quoted_cell(name))),
            *passed,
        ]
    return grid


def _read(book: Book, name: str, options: ReadOptions) -> CellGrid:
    grid = grid_from_sheet(book.load(name), options)
    grid.found, grid.sheets = replace(grid.found, sheet=name), book.names
    return grid


def _is_table(grid: CellGrid) -> bool:
    """A cover sheet has one column of notes, or two short ones of names and values."""
    return len(grid.columns) > 2 or (len(grid.columns) == 2 and len(grid.row_numbers) >= _FEW_ROWS)


def _may_describe_data(grid: CellGrid) -> bool:
    return len(grid.row_numbers) < _FEW_ROWS or bool(_lists_of_names(grid))


def _describes_any(grid: CellGrid, grids: list[CellGrid]) -> bool:
    """Whether a sheet is the codebook of another, or a short summary beside a far longer one."""
    rows, lists = len(grid.row_numbers), _lists_of_names(grid)
    for other in grids:
        if other is grid or not _is_table(other):
            continue
        if rows < _FEW_ROWS and len(other.row_numbers) >= max(10 * rows, 2 * _FEW_ROWS):
            return True
        header = set(map(fold, other.header))
        if any(len(names & header) * 2 > max(2, min(len(names), len(header))) for names in lists):
            return True
    return False


def _lists_of_names(grid: CellGrid) -> list[set[str]]:
    """The first columns that could name the columns of another sheet."""
    if len(grid.row_numbers) > _LONGEST_CODEBOOK:
        return []
    columns = [set(map(fold, as_text(cells).to_pylist())) - {""} for cells in grid.columns[:3]]
    return [names for names in columns if sum(name[0].isalpha() for name in names) > 1]
