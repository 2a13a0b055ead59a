"""What a paper holds: Methods, Results with their tables and figures, and notes for its author."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from logreg.analysis import Analysis
from logreg.analysis.checks.answers import Check
from logreg.design.labels import column_with_unit
from logreg.errors import DataError
from logreg.messages import column, joined, paragraph, say
from logreg.report.blocks import Block, Chart, Code, Grid, Heading, Notice, Text
from logreg.report.exports.manuscript import (
    Checklist,
    Content,
    Diagram,
    Exhibit,
    Subheading,
    cited,
)
from logreg.report.exports.privacy import shareable
from logreg.report.parts import PARTS, USUAL
from logreg.report.topics import (
    describe,
    effect_charts,
    equation,
    exposure,
    guidelines,
    methods,
    odds_ratios,
    performance_table,
    phrases,
    results,
    spss,
)
from logreg.report.topics.verdict import problems, verdict
from logreg.wording import graded, named

MOST_FORESTS, SHORT_FOREST = 6, 20
Parts = Collection[str]


def title(analysis: Analysis) -> str:
    outcome = column(analysis.settings.outcome)
    if analysis.settings.goal == "predict":
        usual = say("A model to predict {outcome}", outcome=outcome)
    else:
        usual = say("Factors associated with {outcome}", outcome=outcome)
    return analysis.settings.title or usual


def offered(analysis: Analysis) -> list[str]:
    """The parts that this analysis can have."""
    return [part for part in PARTS if part != "exposure" or analysis.settings.exposure]


def chosen(analysis: Analysis, parts: Iterable[str] | None = None) -> list[str]:
    """In the paper's order. A part that has no meaning for this analysis is passed over."""
    wanted = USUAL[analysis.settings.goal] if parts is None else parts
    wanted = [wanted] if isinstance(wanted, str) else list(wanted)
    if unknown := [str(part) for part in wanted if part not in PARTS]:
        raise DataError(
            say(
                "The Word document has no part {unknown}. Choose from {parts}.",
                unknown=named(unknown, last="or"),
                parts=named(PARTS, len(PARTS)),
            )
        )
    if not (kept := [part for part in offered(analysis) if part in wanted]):
        raise DataError(say("Choose at least one part that this analysis has."))
    return kept


def blocks(analysis: Analysis, parts: Iterable[str] | None = None) -> list[Content]:
    """With nothing private in them."""
    analysis.model.check_shareable()
    parts = chosen(analysis, parts)
    content: list[Content] = [Text(analysis.settings.note)] if analysis.settings.note else []
    content += _warnings(analysis)
    if "methods" in parts:
        content += [Heading(say("Methods")), *map(Text, methods.paragraphs(analysis, parts))]
    sections: list[tuple[str, Callable[[Analysis, Parts], Iterator[Content]]]] = [
        (say("Study sample"), _sample),
        (say("The model"), _model),
        (say("The exposure"), _exposure),
        (say("Performance"), _performance),
        (PARTS["equation"], _equation),
        (say("Checks"), _checks),
    ]
    found = [
        block
        for heading, section in sections
        if (body := list(section(analysis, parts)))
        for block in (Subheading(heading), *body)
    ]
    content += [Heading(say("Results")), *found] if found else []
    return [*content, *(_checklist(analysis, parts) if "checklist" in parts else ())]


def _warnings(analysis: Analysis) -> list[Block]:
    """Whatever parts are chosen: the verdict if it has a worry, and every problem."""
    worries = [
        paragraph(x.title, x.text)
        for x in verdict(analysis)
        if isinstance(x, Notice) and x.severity != "good"
    ]
    worries += [x.message for x in problems(analysis)[1:]]
    return list(map(_to_author, worries))


def _to_author(text: str) -> Block:
    return Notice("warning", text, say("Note to the author."))


def _tables(topic: Iterable[Block]) -> list[Grid]:
    return [block for block in shareable(topic) if isinstance(block, Grid)]


def _told(parts: Parts, sentences: Iterable[str], *exhibits: Exhibit) -> Iterator[Content]:
    """A paragraph, if Results are wanted in words, and then what it cites."""
    if "results" in parts and (text := paragraph(*sentences)):
        yield Text(text)
    yield from exhibits


def _see(*exhibits: Exhibit) -> str:
    return (
        say("The results are shown in {exhibits}.", exhibits=cited(*exhibits)) if exhibits else ""
    )


def _sample(analysis: Analysis, parts: Parts) -> Iterator[Content]:
    flow = [_diagram(x) for x in _tables(describe.flow(analysis))] if "flow" in parts else []
    described = describe.table_one(analysis) if "table1" in parts else []
    tables = _tables(described)
    sentences = [
        *results.participants(analysis),
        say("The flow of the data is shown in {figure}.", figure=cited(*flow)) if flow else "",
        say("The sample is described in {table}.", table=cited(*tables)) if tables else "",
    ]
    yield from _told(parts, sentences, *flow, *tables)
    yield from (_to_author(x.text) for x in described if isinstance(x, Notice))


def _diagram(flow: Grid) -> Diagram:
    """The grid goes from the file, through what was excluded and why, to the analysis."""
    first, excluded, *reasons, last = (
        say("{step} (n = {count})", step=step, count=str(count)) for step, count in flow.rows
    )
    lost = [excluded, *(say("• {item}", item=reason) for reason in reasons)] if reasons else []
    stages = [(first, ""), (last, joined("\n", lost))]
    return Diagram(say("Flow of the data"), flow.caption, stages)


def _model(analysis: Analysis, parts: Parts) -> Iterator[Content]:
    tables = _tables(odds_ratios.journal(analysis)) if "odds_ratios" in parts else []
    figures = list(_forests(analysis)) if "forest" in parts else []
    sentences = [
        *results.associations(analysis),
        _see(*tables, *figures),
    ]
    yield from _told(parts, sentences, *tables, *figures)
    if "spss" in parts:
        tables = _tables(spss.layout(analysis))
        see = say("The coefficients and the model's fit are in {tables}.", tables=cited(*tables))
        yield from _told(parts, [see], *tables)


def _forests(analysis: Analysis) -> Iterator[Chart]:
    """In the table's order, unless only the strongest predictors have room."""
    is_short = len(analysis.contrasts()) <= SHORT_FOREST * len(analysis.compared)
    names = analysis.predictors if is_short else analysis.ranked
    for output in analysis.compared[:MOST_FORESTS]:
        title = say(
            "Forest plot of the adjusted differences in {outcome}",
            outcome=column_with_unit(analysis.settings.outcome),
        )
        if analysis.classes:
            title = say(
                "Forest plot of the adjusted odds ratios of {event}",
                event=phrases.odds(analysis, output),
            )
        for chart in effect_charts.forest(analysis, output, names, legend=True):
            yield replace(chart, title=title) if len(names) > 1 else chart


def _exposure(analysis: Analysis, parts: Parts) -> Iterator[Content]:
    sentences = []
    for block in shareable(exposure.results(analysis)) if "exposure" in parts else ():
        if isinstance(block, Text):
            sentences.append(block.text)
        elif isinstance(block, Notice):
            yield _to_author(block.text)
        elif isinstance(block, Grid | Chart):
            yield from _told(parts, [*sentences, _see(block)], block)
            sentences = []


def _performance(analysis: Analysis, parts: Parts) -> Iterator[Content]:
    if "performance" in parts:
        exhibits: list[Exhibit] = [performance_table.table(analysis)]
        exhibits += performance_table.plots(analysis)
        sentences = [*performance_table.sentences(analysis), _see(*exhibits)]
        yield from _told(parts, sentences, *exhibits)


def _equation(analysis: Analysis, parts: Parts) -> Iterator[Content]:
    if "equation" in parts:
        yield Code(equation.equation(analysis))
        yield Text(equation.equation_guide(analysis))


def _answer(check: Check) -> str:
    finding = check.finding
    return graded(finding.severity, finding.message) if finding else check.answer


def _checks(analysis: Analysis, parts: Parts) -> Iterator[Content]:
    if "checks" not in parts:
        return
    rows = [[check.question, _answer(check)] for check in analysis.checks if check.applies]
    table = Grid(PARTS["checks"], [say("Check"), say("Result")], rows)
    see = say("The checks of the model are listed in {table}.", table=cited(table))
    yield from _told(parts, [see], table)


def _checklist(analysis: Analysis, parts: Parts) -> list[Content]:
    name, items = guidelines.still_needed(analysis, parts)
    title = say("What {guideline} still needs from you", guideline=name)
    advice = say(
        "The data cannot tell these things, so add those that apply, and then delete this section. "
        "The numbers are those of the {guideline} checklist, whose own wording is the authority.",
        guideline=name,
    )
    header = [say("Item"), say("What to add")]
    return [Heading(title), Notice("note", advice), Checklist(title, header, items)]
