"""What `logreg predict` says of the rows that it scored."""

import pandas as pd

from logreg.cli.terminal import tell
from logreg.design.replay import scoring_notes
from logreg.messages import paragraph, say_count
from logreg.report.exports.scored import guard_notice, guarded_cells, rows_written, unscored_reasons
from logreg.tables import Table

MOST_REASONS = 10


def tell_scored(table: Table, scored: pd.DataFrame, as_csv: bool) -> None:
    for note in scoring_notes(table):
        tell(paragraph(note.message, note.detail))
    reasons, rows = unscored_reasons(table, scored), rows_written(table, scored)
    done = rows - len(reasons)
    tell(
        say_count(
            "Scored {done:,} of {count} row.", "Scored {done:,} of {count} rows.", rows, done=done
        )
    )
    for reason, count in reasons.value_counts().head(MOST_REASONS).items():
        tell(say_count("{count} row: {reason}", "{count} rows: {reason}", count, reason=reason))
    if as_csv and (guarded := guarded_cells(table, scored)):
        tell(guard_notice(guarded))
