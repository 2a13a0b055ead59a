"""What people call a table's columns, codes and rows: the user's words over the file's."""

import os.path
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from logreg.design import names, people
from logreg.design.anonymity import with_shareable_merges
from logreg.design.computed import prepared
from logreg.design.settings import PRESENTATION, Settings
from logreg.design.variables import MISSING, OTHER, Category, Variable, band_names
from logreg.errors import DataError
from logreg.languages import catalogue
from logreg.messages import (
    Label,
    Message,
    Voice,
    amount,
    column,
    current_voice,
    level,
    say,
    say_count,
    spoken,
)
from logreg.tables import Table
from logreg.tables.arrays import spell_number
from logreg.wording import named, quoted, value

LONGEST = 60  # Characters of a file's label that a sentence can carry.
GRID_ITEM = re.compile(r"(.+?) [-–] (.+)")  # As survey tools write "Question - item".
_TRIAL = {"no": say("no"), "yes": say("yes")}  # The classes of one trial are our own words.


def voice(table: Table | None, settings: Settings | None, language: str | None = None) -> Voice:
    """No two columns read the same in it. A saved model has settings, and needs no table.

    Without a `language`, it stays the one that is being spoken.
    """
    chosen = settings.labels if settings else {}
    labels = dict(chosen)
    if table is not None:
        with suppress(DataError):  # The analysis reports a column that cannot be computed.
            table = prepared(table, settings) if settings else table
        texts = _shortened(_grid_items({name: table.label(name) or name for name in table.columns}))
        for name, text in texts.items():
            user = chosen.get(name, Label())
            codes = _code_names(table, name, user.codes)
            labels[name] = Label(user.text or text, user.unit or table.shown_unit(name), codes)
    for name in {*settings.bands, *settings.categorical} & labels.keys() if settings else ():
        labels[name] = _with_unit_in_text(name, labels[name])
    cuts = settings.bands if settings else {}
    for name in cuts.keys() & labels.keys():
        bands = {band: band for band in band_names(cuts[name])}
        labels[name] = replace(labels[name], codes={**labels[name].codes, **bands})
    if settings and settings.trials:
        outcome = labels.get(settings.outcome, Label())
        labels[settings.outcome] = replace(outcome, codes={**_TRIAL, **outcome.codes})
    texts = _distinct({name: label.text or name for name, label in labels.items()})
    labels = {
        name: Label(texts[name], label.unit, _also_as_shown(label.codes))
        for name, label in labels.items()
    }
    words = current_voice().catalogue if language is None else catalogue(language)
    return Voice(words, labels, settings.row_words if settings else None)


def labelled_settings(table: Table, settings: Settings, columns: Collection[Variable]) -> Settings:
    """For a saved model: the labels of the columns that it reads, and of no other.

    `columns` are the outcome and the predictors. Only the codes that the model holds are named,
    and no merge names a rare label.
    """
    shown = {name: rule.levels or () for name, rule in settings.keep.items()}
    for variable in columns:
        held = variable.levels if isinstance(variable, Category) else ()
        if not isinstance(variable, Category) and variable.two_valued:
            held = (spell_number(float(variable.low)), spell_number(float(variable.high)))
        shown[variable.column] = (*shown.get(variable.column, ()), *held)
        for source in variable.recipe.sources if variable.recipe else ():
            shown.setdefault(source.column, ())
    resolved = voice(table, settings).labels
    labels = {
        name: _shareable(name, resolved.get(name, Label(name)), codes)
        for name, codes in shown.items()
    }
    named = {name: x for name, x in labels.items() if x != Label(name)}
    return with_shareable_merges(table, settings, columns).reset(PRESENTATION).but(labels=named)


def _shareable(name: str, label: Label, held: Collection[str]) -> Label:
    codes = {code: text for code, text in label.codes.items() if code in held and text != code}
    private = names.is_identifier(name) or people.naming(name, tuple(codes.values()))
    return replace(label, codes={} if private else codes)


def _code_names(table: Table, name: str, chosen: Mapping[str, str]) -> dict[str, str]:
    from_file = table.code_names(name)
    chosen = {code: text for code, text in chosen.items() if text}
    if table.kinds[name] != "category":
        return _distinct({**from_file, **chosen})
    if not (from_file or chosen):
        return {}
    # The reader may have replaced the codes by the file's names, which are then the levels.
    levels = table.labels(name).levels
    code_for = {text: code for code, text in from_file.items()}
    texts = {
        x: chosen.get(x) or (chosen.get(code_for[x], x) if x in code_for else from_file.get(x, x))
        for x in levels
    }
    merged = {code: text for code, text in chosen.items() if code not in from_file}
    return {x: text for x, text in _distinct(merged | texts).items() if text != x}


def _also_as_shown(codes: Mapping[str, str]) -> dict[str, str]:
    """Results spell the code -1 as −1, and 10000 as 10,000."""
    whole = (code for code in codes if re.fullmatch(r"-?[0-9]{1,15}", code))
    return {**{value(int(code)): codes[code] for code in whole}, **codes}


def _with_unit_in_text(name: str, label: Label) -> Label:
    """Levels such as "under 50" carry no unit, so the column's label does."""
    return Label(f"{label.text or name} ({label.unit})", "", label.codes) if label.unit else label


def _distinct(texts: Mapping[str, str]) -> dict[str, str]:
    """Texts that would read the same are followed by their keys."""
    uses = Counter(text.casefold() for text in texts.values())
    return {
        key: text if uses[text.casefold()] == 1 else key if text in key else f"{text} ({key})"
        for key, text in texts.items()
    }


def _grid_items(texts: Mapping[str, str]) -> dict[str, str]:
    """A long question that several columns share gives way to each one's item, if it is unique."""
    # Qualtrics adds this to a question with a free-text option. It is no item.
    texts = {name: text.removesuffix(" - Selected Choice") for name, text in texts.items()}
    parts = {name: found for name, text in texts.items() if (found := GRID_ITEM.fullmatch(text))}
    questions = Counter(found[1] for found in parts.values())
    uses = Counter([*texts.values(), *(found[2] for found in parts.values())])
    long = {found[1] for found in parts.values() if len(found[0]) > LONGEST}
    return texts | {
        name: found[2]
        for name, found in parts.items()
        if found[1] in long and questions[found[1]] > 1 and uses[found[2]] == 1
    }


def _shortened(texts: Mapping[str, str]) -> dict[str, str]:
    """Long questions lose their middle; or, if only that tells them apart, what they share."""
    alike = defaultdict(list)
    for name, text in texts.items():
        alike[_without_middle(text)].append(name)
    short = {}
    for text, group in alike.items():
        words = [texts[name].split() for name in group]
        start = len(os.path.commonprefix(words))  # noqa: RUF071
        differ = all(start < len(each) for each in words) and start > 0
        for name, each in zip(group, words, strict=True):
            short[name] = _without_middle("… " + " ".join(each[start:])) if differ else text
    return {name: short[name] for name in texts}


def _without_middle(text: str) -> str:
    """A question's end often holds what it is about."""
    if len(text) <= LONGEST:
        return text
    head, tail = text[: LONGEST // 2], text[-LONGEST // 2 + 2 :]
    return f"{head.rpartition(' ')[0] or head} … {tail.partition(' ')[2] or tail}"


def level_name(name: str, code: str) -> str:
    """A category's level, or a number as `wording.value` spells it."""
    if code == OTHER:
        return say("(other)")
    return say("(missing)") if code == MISSING else level(name, code)


def quoted_level(name: str, code: str) -> str:
    return quoted(level_name(name, code))


def named_levels(
    name: str, codes: Iterable[str], most: int = 5, last: Literal["and", "or"] = "and"
) -> str:
    return named((level_name(name, code) for code in codes), most, last)


def crossed(one: str, other: str) -> str:
    """The interaction of two columns."""
    return say("{one} × {other}", one=column(one), other=column(other))


def by_voice(choose: Callable[[Voice], str]) -> str:
    """The message that suits the labels, chosen each time that it is spoken."""
    return Message(lambda voice: spoken(choose(voice), voice))


def _unit(name: str, voice: Voice) -> str:
    return voice.labels.get(name, Label()).unit


def column_with_unit(name: str) -> str:
    """For an axis or a field: "weight (kg)"."""

    def choose(voice: Voice) -> str:
        unit = _unit(name, voice)
        return say("{column} ({unit})", column=column(name), unit=unit) if unit else column(name)

    return by_voice(choose)


def difference(name: str, figure: str) -> str:
    """A change in a column, with its unit. "10% more" would be taken for a ratio."""
    count = 1 if figure == "1" else 2
    points = say_count("{size} percentage point", "{size} percentage points", count, size=figure)
    return by_voice(lambda voice: points if _unit(name, voice) == "%" else amount(name, figure))


def _rows_heading(voice: Voice) -> str:
    several = voice.row_words[1] if voice.row_words else ""
    return several[:1].upper() + several[1:] or say("Rows")


ROWS = by_voice(_rows_heading)  # {rows} as a heading, or at the start of a sentence.
