"""What a column's name, or its labels, hint about it."""

import re
from collections.abc import Sequence

from logreg.tables import fold_label


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ID = _set("id ids identifier uuid guid pid uid cid sid mrn ssn usubjid subjid")
_SERIAL = _set("no nr num number nummer numero número key name code")
_SUBJECTS = _set(
    "subject subj patient participant respondent person individual customer cust client user "
    "member employee student pupil child household family animal mouse rat cluster account "
    "passenger donor volunteer proband kunde teilnehmer paciente cliente sujet sujeto пациент"
)
_ROWS = _set("row rows rowname rownames index idx unnamed obs observation record case serial seq")
_CONTACT = _set("phone telephone mobile tel")
_CODES = _set("code codes zip zipcode postcode postal plz fips icd sku naics")
_CODED = _set(
    "store shop branch region area district county state country city site centre center clinic "
    "hospital school product category type group class department dept team channel plan segment "
    "brand campaign status location market office zone treatment arm"
)
_COUNTS = _set("freq frequency count counts n cases")
_OUTCOMES = _set(
    "outcome target label y response result churn churned survived died death dead default "
    "defaulted event diagnosis disease left attrition exited converted admit admitted passed fraud "
    "survive success relapse approved purchased"
)
_GIVEN = _set("sex gender male female race age year month treat treatment trt arm")
_QUANTITIES = _set("age dose temperature")
_SCALES = _set(
    "none very low lower medium mid middle moderate high higher mild severe small large poor fair "
    "good excellent bad average never rarely sometimes often always strongly somewhat agree "
    "disagree neutral satisfied dissatisfied i ii iii iv v stage grade 低 中 高"
)


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    words = re.findall(r"[^\W\d_]+", fold_label(spaced))
    if words and words[-1].endswith("id") and words[-1][:-2] in _SUBJECTS | _CODED | _ROWS:
        return [*words[:-1], words[-1][:-2], "id"]
    return words


def is_code(name: str) -> bool:
    """Named like "zip", "region code" or "store id"."""
    words = _words(name)
    if name.endswith(("代码", "编码", "邮编")) or (words and {words[0], words[-1]} & _CODES):
        return not _SUBJECTS.intersection(words[:1]) or len(words) > 2 or words[-1] != "code"
    return len(words) > 1 and words[-1] in _ID | _SERIAL and words[-2] in _CODED


def is_subject(name: str) -> bool:
    """Named like "id", "patient" or "customer no."."""
    words = _words(name)
    if not words or is_code(name):
        return False
    if name.endswith("编号") or words[0] in _ID or words[-1] in _ID:
        return True
    return words[0] in _SUBJECTS and _SERIAL.issuperset(words[1:])


def is_serial(name: str) -> bool:
    """Named like "No.", "row", "invoice number" or "phone", or not at all."""
    words = _words(name)
    if not words or name.endswith("号"):
        return True
    return words[-1] in _SERIAL | _CONTACT or _ROWS.issuperset(words)


def is_count(name: str) -> bool:
    return fold_label(name) in _COUNTS


def is_outcome(name: str) -> bool:
    return bool(_OUTCOMES.intersection(_words(name)))


def is_given(name: str) -> bool:
    """Named like "sex", "treatment" or "freq", which people seldom want to predict."""
    return fold_label(name) in _GIVEN | {"freq"}


def is_quantity(name: str) -> bool:
    return bool(_QUANTITIES.intersection(_words(name)))


def has_order(labels: Sequence[str]) -> bool:
    """Labels like 1, 2, 3, or 1st, 2nd, 3rd, or low, medium, high."""
    return all(re.match(r"\W*\d", x) or _SCALES.issuperset(_words(x) or ["?"]) for x in labels)
