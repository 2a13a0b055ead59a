"""The options that test a model on other rows, and what the commands print of such a test."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from logreg.cli.terminal import tell
from logreg.messages import paragraph, say

if TYPE_CHECKING:
    from logreg.analysis import Analysis, Model
    from logreg.report.blocks import Block
    from logreg.tables import Table


class _Rule(Action):
    """A column and its values, as the field of `Holdout` that `const` names."""

    def __call__(self, _: Any, namespace: Namespace, words: Any, option: Any = None) -> None:
        column, *values = words
        namespace.test = {"column": column, self.const: values if self.nargs == "+" else values[0]}


def add_test_options(command: ArgumentParser) -> None:
    group = command.add_argument_group(say("a test on other rows"))
    add = group.add_mutually_exclusive_group().add_argument
    for name, field, nargs, value, text in (
        ("--test-since", "since", 2, "DATE", say("set aside the rows from this day on")),
        ("--test-from", "low", 2, "NUMBER", say("set aside the rows from this value up")),
        ("--test-levels", "levels", "+", "LEVEL", say("set aside the rows with these levels")),
    ):
        form: dict[str, Any] = {"const": field, "nargs": nargs, "metavar": ("COLUMN", value)}
        add(name, action=_Rule, dest="test", help=text, **form)
    add(
        "--test-share",
        dest="test",
        type=lambda share: {"share": share},
        metavar="SHARE",
        help=say("set aside a random share, such as 0.3"),
    )
    add("--no-test", dest="test", action="store_const", help=say("drop a project's test"))
    group.add_argument("--test-file", metavar="FILE", help=say("test on a second file"))


def tell_tests(analysis: "Analysis") -> None:
    if analysis.settings.test or analysis.other_rows is not None:  # The topic loads plotly.
        from logreg.report.topics.performance import tests

        _tell(tests(analysis))


def tell_test_on(model: "Model", table: "Table") -> None:
    """Nothing, unless the rows have the outcome."""
    if not model.has_outcome(table):
        return
    from logreg.report.topics.performance.other_rows import IS_FAIR, on_new_rows

    _tell(content := on_new_rows(model, table))
    if len(content) > 1:  # More than a refusal.
        tell(IS_FAIR)


def _tell(content: Iterable["Block"]) -> None:
    """A test's sentences, figures and caveats, without its charts and tables."""
    from logreg.report import blocks

    for block in content:
        match block:
            case blocks.Heading():
                tell(say("{label}:", label=block.text))
            case blocks.Text():
                tell(block.text)
            case blocks.Notice():
                tell(paragraph(block.title, block.text))
            case blocks.Details() if block.status:
                tell(say("{sentence}.", sentence=block.title))
            case blocks.Figures():
                for label, value, note, _ in block.items:
                    tell(say("{label}: {value} ({note})", label=label, value=str(value), note=note))
