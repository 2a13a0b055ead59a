import ast
import pickle
from gettext import NullTranslations
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from logreg import DataError
from logreg.messages import Label, Voice, amount, level, paragraph, say, say_count, speaking, spoken
from logreg.wording import named_columns


class Shouting(NullTranslations):
    def gettext(self, message):
        return {"{first} and {last}": "{first} AND {last}", "rows": "ROWS"}.get(message, message)


LABELS = {"V5": Label("weight", "kg"), "V6": Label("sex", codes={"1": "male"})}
MESSAGE = paragraph(
    say_count(
        "{count} {row} has {what}.", "{count} {rows} have {what}.", 1200, what=named_columns(LABELS)
    ),
    None,
    say("{who} gain {much}.", who=level("V6", "1"), much=amount("V5", "3")),
)


@pytest.mark.parametrize(
    ("voice", "text"),
    [
        (Voice(), "1,200 rows have “V5” and “V6”. 1 gain 3."),
        (Voice(Shouting()), "1,200 ROWS have “V5” AND “V6”. 1 gain 3."),
        (
            Voice(labels=LABELS, row_words=("patient", "patients")),
            "1,200 patients have “weight” and “sex”. male gain 3 kg.",
        ),
    ],
)
def test_a_message_is_said_again_in_each_voice(voice, text):
    with speaking(voice):
        assert spoken(MESSAGE) == spoken(str(DataError(MESSAGE))) == text


def test_a_message_is_plain_text_to_code():
    assert MESSAGE == pickle.loads(pickle.dumps(MESSAGE)) == spoken(MESSAGE)
    assert say_count("{count} {row}", "{count} {rows}", 1) == "1 row"


def test_braces_in_a_parameter_stay_text():
    assert say("In {name}.", name="{rows} {0.__class__}") == "In {rows} {0.__class__}."


ROOT = Path(__file__).parents[1]


def templates():
    """What each call of `say` or `say_count` gives as its template, or its two."""
    for path in [*ROOT.glob("logreg/**/*.py"), *ROOT.glob("pages/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("say", "say_count"):
                yield [ast.literal_eval(x) for x in node.args[: 1 if node.func.id == "say" else 2]]


def test_the_catalogue_holds_every_template():
    with (ROOT / "logreg/locale/messages.pot").open("rb") as file:
        listed = {
            message.id[0] if message.pluralizable else message.id for message in read_po(file)
        }
    assert {forms[0] for forms in templates()} == listed - {""}
