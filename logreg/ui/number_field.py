"""A field for a value of one of the table's columns, typed with that column's decimal mark."""

import math
from typing import Any

import streamlit as st

from logreg.design.typed_values import as_typed, typed_number
from logreg.design.variables import Number
from logreg.errors import DataError
from logreg.ui.escaping import markdown
from logreg.ui.widgets import remembered


def number_field(label: str, key: str, default: float, variable: Number, **more: Any) -> float:
    """NaN if it is empty or unreadable. Streamlit's own field would read 99,50 as 9950."""
    usual = as_typed(default, variable.decimal)
    if (text := remembered(st.text_input, label, key, usual, **more)) == usual:
        return default  # With all of its digits.
    try:
        number = typed_number(text, variable.decimal)
    except DataError as error:
        st.caption(markdown(str(error)))
        return math.nan
    return math.nan if number is None else number
