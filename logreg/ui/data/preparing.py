"""The Prepare tab: the steps in force, each with what it does to the rows, and a form for more."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import streamlit as st

from logreg.design import editing, tallies
from logreg.design.computed import described, losses, prepared
from logreg.design.formulas import Computed
from logreg.design.inclusion import column_roles
from logreg.design.labels import named_levels, quoted_level
from logreg.design.settings import Settings
from logreg.design.variables import read_labels
from logreg.messages import amount, paragraph, say, say_count
from logreg.report.topics.phrases import row_count
from logreg.tables import Table
from logreg.ui.data.prepare_forms import ACTIONS, apply_change, show_refusal_at
from logreg.ui.escaping import markdown
from logreg.ui.widgets import options, remembered
from logreg.ui.workspace import workspace
from logreg.wording import listed, named_columns, number, quoted, quoted_column, value

MOST_BANDS_SHOWN = 12


class PreparationStep(NamedTuple):
    key: str  # By its place, a late click on Undo would hit the next step.
    text: str
    effect: str
    undo: Callable[[Settings], Settings]


def _computed_effect(table: Table, settings: Settings, step: Computed) -> str:
    roles = column_roles(table, settings)
    column, profile = roles[step.name], roles[step.name].profile
    sentences = losses(prepared(table, settings), step) or [say("Every {row} gets a value.")]
    if profile.present:
        low, high = map(value if profile.whole else number, (profile.low, profile.high))
        sentences.append(
            say("It runs from {low} to {high}.", low=low, high=amount(step.name, high))
        )
    replaced = [x for x in step.columns if roles[x].role == "left_out" and not roles[x].doubt]
    if column.role == "left_out":
        sentences += [say("The model leaves it out."), column.reason]
    elif column.role in ("number", "category") and replaced:
        sentences.append(
            say("It is a predictor in place of {columns}.", columns=named_columns(replaced))
        )
    return paragraph(*sentences)


def _computed_steps(table: Table, settings: Settings) -> Iterator[PreparationStep]:
    for step in settings.computed:
        yield PreparationStep(
            f"computed-{step.name}",
            described(step),
            _computed_effect(table, settings, step),
            partial(_without_computed, name=step.name),
        )


def _without_computed(settings: Settings, name: str) -> Settings:
    return editing.without_computed(workspace().loaded()[0], settings, name)


def _filter_steps(settings: Settings, masks: list[np.ndarray]) -> Iterator[PreparationStep]:
    counts = pairwise(int(mask.sum()) for mask in masks)
    for (name, rule), (before, after) in zip(settings.keep.items(), counts, strict=True):
        yield PreparationStep(
            f"keep-{name}",
            say("Keeping {rows} where {condition}.", condition=rule.condition(name)),
            say_count(
                "{count} {row} of {before:,} remains.",
                "{count} of {before:,} {rows} remain.",
                after,
                before=before,
            ),
            partial(editing.without_keep, name=name),
        )


def _band_steps(table: Table, settings: Settings, kept: np.ndarray) -> Iterator[PreparationStep]:
    for name, cuts in settings.bands.items():
        sizes = tallies.level_sizes(read_labels(table, name, cuts, {}), kept)
        bands = [
            say("{band} ({size})", band=quoted(band), size=row_count(size))
            for band, size in sizes.items()
        ]
        lacking = int(kept.sum()) - sum(sizes.values())
        yield PreparationStep(
            f"bands-{name}",
            say(
                "{column} is cut into {count} bands.", column=quoted_column(name), count=len(sizes)
            ),
            paragraph(
                say("{bands}.", bands=listed(bands, MOST_BANDS_SHOWN)),
                say_count("{count} {row} has no value.", "{count} {rows} have no value.", lacking)
                if lacking
                else None,
            ),
            partial(editing.with_bands, name=name, cuts=()),
        )


def _merge_steps(table: Table, settings: Settings, kept: np.ndarray) -> Iterator[PreparationStep]:
    for name, merge in settings.merge.items():
        labels = read_labels(table, name, settings.bands.get(name, ()), merge)
        sizes = tallies.level_sizes(labels, kept)
        for label in dict.fromkeys(merge.values()):
            yield PreparationStep(
                f"merge-{name!r}-{label}",
                say(
                    "In {column}, {label} stands for {levels}.",
                    column=quoted_column(name),
                    label=quoted_level(name, label),
                    levels=named_levels(name, (old for old, new in merge.items() if new == label)),
                ),
                say_count("It has {count} {row}.", "It has {count} {rows}.", sizes.get(label, 0)),
                partial(editing.without_merge, name=name, label=label),
            )


def _steps(table: Table, settings: Settings) -> list[PreparationStep]:
    """In the order in which they apply."""
    masks, wider = tallies.remaining(table, settings), prepared(table, settings)
    return [
        *_computed_steps(table, settings),
        *_filter_steps(settings, masks),
        *_band_steps(wider, settings, masks[-1]),
        *_merge_steps(wider, settings, masks[-1]),
    ]


def _undo(key: str) -> None:
    """A second, hasty click finds its step gone."""
    for step in _current_steps():
        if step.key == key:
            apply_change(step.undo, "steps")


def _current_steps() -> list[PreparationStep]:
    space = workspace()
    return space.kept("preparation", space.settings, lambda: _steps(*space.loaded()))


def prepare() -> None:
    with st.container():
        for step in _current_steps():
            with st.container(
                horizontal=True, vertical_alignment="center", border=True, wrap=False
            ):
                st.markdown(
                    f"{markdown(step.text)}  \n:gray[{markdown(step.effect)}]", width="stretch"
                )
                st.button(
                    markdown(say("Undo")),
                    key=f"undo-step-{step.key}",
                    type="tertiary",
                    icon=":material/undo:",
                    on_click=_undo,
                    args=(step.key,),
                )
    show_refusal_at("steps")
    action = remembered(
        st.segmented_control,
        say("What to do"),
        "action",
        "keep",
        required=True,
        label_visibility="collapsed",
        **options({key: title for key, (title, _) in ACTIONS.items()}, escaped=True),
    )
    ACTIONS[action][1]()
    show_refusal_at("form")
