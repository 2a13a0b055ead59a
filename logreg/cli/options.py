"""What can be typed after `logreg`. An option's `dest` is the name that the API gives it."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from typing import Any, NoReturn

from logreg.errors import DataError

COLUMNS: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "COLUMN"}


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DataError(f"{message}. See “{self.prog} --help”.")


def parser() -> Parser:
    top = Parser(
        prog="logreg",
        description="From a spreadsheet to a logistic regression, explained in plain words. "
        "With no command, it starts the app.",
    )
    top.add_argument("--port", type=_port, help="default: the first free one from 8501")
    top.add_argument(
        "--host", type=_host, default="127.0.0.1", help="default: 127.0.0.1, this computer only"
    )
    top.add_argument("--no-browser", action="store_true", help="do not open a browser tab")
    commands = top.add_subparsers(dest="command")

    fit = commands.add_parser(
        "fit", help="fit a model and print its coefficients", argument_default=SUPPRESS
    )
    fit.add_argument(
        "file",
        metavar="FILE",
        help="CSV, Excel, OpenDocument, SPSS, Stata, Parquet, or a .logreg project",
    )
    _add_settings(fit)
    _add_reading(fit)
    add = fit.add_argument_group("files to write").add_argument
    add("--report", metavar="OUT.html", help="the report, which opens offline")
    add("--workbook", metavar="OUT.xlsx", help="the report's tables")
    add("--model", metavar="OUT.json", help="the model, for “logreg predict”")
    add("--script", metavar="OUT.py", help="a Python script that repeats the analysis")
    add("--project", metavar="OUT.logreg", help="the data and every choice, to carry on later")

    predict = commands.add_parser(
        "predict", help="score rows with a saved model", argument_default=SUPPRESS
    )
    predict.add_argument("model", metavar="MODEL", help="a saved model, or a .logreg project")
    predict.add_argument("file", metavar="FILE", help="the rows to score")
    predict.add_argument(
        "-o", "--output", metavar="OUT", help="an .xlsx or .csv file; default: print CSV"
    )
    _add_reading(predict)
    return top


def _add_settings(command: ArgumentParser) -> None:
    add = command.add_argument_group("the model").add_argument
    add("--outcome", metavar="COLUMN", help="what to predict; a project already says")
    add("--predictors", **COLUMNS, help="default: every usable column")
    add("--event", metavar="LABEL", help="the outcome's value whose chance is modelled")
    add("--categorical", **COLUMNS, help="number columns to treat as categories")
    add("--numerical", **COLUMNS, help="columns to treat as numbers")
    pair: dict[str, Any] = {"nargs": 2, "action": "append"}
    add("--reference", **pair, metavar=("COLUMN", "LEVEL"), help="the level to compare with")
    add("--weights", metavar="COLUMN", help="how many cases each row stands for")
    add("--groups", metavar="COLUMN", help="the subject of repeated rows; default: detected")
    add("--no-groups", dest="groups", action="store_const", const=None, help="independent rows")
    add("--missing", choices=("drop", "fill"), help="default: drop rows with a missing value")
    add("--splines", **COLUMNS, help="numbers whose link with the outcome may bend")
    add("--interaction", **pair, dest="interactions", metavar="COLUMN", help="an interaction")
    add("--known-beforehand", **COLUMNS, help="predictors that look like leaks, but are none")
    add("--l2", type=_strength, metavar="STRENGTH", help="an L2 penalty: a number, or cv")
    add("--threshold", type=float, metavar="CHANCE", help="flag from this chance; default: 0.5")


def _add_reading(command: ArgumentParser) -> None:
    add = command.add_argument_group("reading the file (each is detected by default)").add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252 or gbk")
    add("--header-row", type=int, metavar="ROW", help="counted from 1; 0 if there is no header")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, . or ,")
    add("--keep-spellings", **COLUMNS, help="do not merge labels that differ in case or spaces")


def _port(word: str) -> int:
    if not (word.isdecimal() and 0 < int(word) < 2**16):
        raise ArgumentTypeError("it must be a number from 1 to 65535")
    return int(word)


def _host(word: str) -> str:
    if not word.strip():  # Streamlit would take that to mean every interface.
        raise ArgumentTypeError("it must be an address, such as 127.0.0.1")
    return word


def _strength(word: str) -> float | str:
    try:
        return word if word == "cv" else float(word)
    except ValueError:
        raise ArgumentTypeError("it must be a number, or cv") from None
