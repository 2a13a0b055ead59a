"""How the solver got there."""

from logreg.analysis import Analysis
from logreg.charts.general import cost_curve
from logreg.messages import paragraph, say, say_count
from logreg.report.blocks import (
    Block,
    Chart,
    Text,
)
from logreg.report.topics import selection_words


def solving(analysis: Analysis) -> list[Block]:
    """The cost at each step of the solver."""
    if selection_words.penalty(analysis):
        return [Text(say("The penalty was tuned over many fits, so there is no one cost curve."))]
    solver, costs = analysis.settings.solver, analysis.cost_history
    steps, axis = len(costs) - 1, say("Step")
    if analysis.method == "firth" or (solver == "newton" and analysis.classes):
        reached = say_count(
            "Newton's method reached the lowest cost in {count} step.",
            "Newton's method reached the lowest cost in {count} steps.",
            steps,
        )
    elif solver == "newton":
        return [Text(say("Least squares finds the answer in one step, so there is no cost curve."))]
    elif solver == "per_row" and analysis.classes:
        axis = say("Pass")
        reached = say_count(
            "Per-row gradient descent reached the lowest cost in {count} pass.",
            "Per-row gradient descent reached the lowest cost in {count} passes over the rows.",
            steps,
        )
    else:
        reached = say_count(
            "Batch gradient descent reached the lowest cost in {count} step.",
            "Batch gradient descent reached the lowest cost in {count} steps.",
            steps,
        )
    unused = say("Descent was not used: under separation the plain cost has no lowest point.")
    caption = paragraph(
        reached,
        say("The cost is the average penalty for the model's errors."),
        unused if analysis.method == "firth" and solver != "newton" else None,
    )
    return [Chart(cost_curve(costs, axis), caption, say("Cost curve"))]
