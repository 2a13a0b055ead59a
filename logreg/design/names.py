"""What a column's name, or its labels, hint about it."""

import re
from typing import Literal

from logreg.tables import fold_label
from logreg.tables.words import CLUSTER_NAME, STRATUM_NAME, squeezed


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ID = word_set("id ids identifier uuid guid pid uid cid sid mrn ssn usubjid subjid")
_SERIAL = word_set("no nr num number nummer numero número key name code")
_SUBJECTS = word_set(
    "subject subj patient participant respondent person individual customer cust client user "
    "member employee student pupil child household family animal mouse rat cluster account "
    "passenger donor volunteer proband kunde teilnehmer paciente cliente sujet sujeto пациент"
)
_ROWS = word_set(
    "row rows rowname rownames index idx unnamed obs observation record case serial seq"
)
_CONTACT = word_set(
    "phone telephone mobile tel cellphone fax telefon teléfono téléphone 电话 手机 手机号"
)
_PEOPLE = word_set(
    "subject patient participant respondent person customer cust client user member employee "
    "student pupil child passenger donor volunteer applicant candidate contact owner author doctor "
    "physician surgeon nurse interviewer teacher agent manager rep driver player mother father "
    "parent guest buyer borrower staff kunde teilnehmer paciente cliente pt pat emp resident "
    "athlete clinician therapist consultant gp dentist midwife pharmacist caregiver carer guardian "
    "spouse supervisor instructor tutor coach trainer assessor examiner rater reviewer technician "
    "inspector officer advisor adviser counsellor counselor salesperson salesman assignee tenant "
    "attendee recipient arzt mitarbeiter schüler médecin médico"
)
# Words that say nothing of whose name it is, as in "What is your full name? (optional)".
_AROUND_NAME = word_set(
    "full your s of the what is please enter optional required legal preferred and sales "
    "du de del des der do complet completo"
)
# As headers, these as often hold kinds: a father's trade, a customer's segment.
_OFTEN_KINDS = word_set(
    "mother father parent spouse guardian caregiver carer owner contact customer client user "
    "member guest buyer staff tenant recipient driver"
)
_DONE_BY = word_set("seen treated created entered recorded reviewed approved signed handled sold")
_ADDRESS = word_set("address addr street adresse anschrift dirección direccion endereço 地址 住址")
_NAME = word_set("name names nom nombre nome naam nm имя фио 姓名 名字 氏名")
_FULL_NAME = word_set("fullname 客户姓名 患者姓名 学生姓名")
_NAME_PARTS = word_set("first last given family middle maiden sur fore nick")
_PART_NAMES = word_set(
    "firstname lastname surname forename nickname fname lname vorname nachname prénom apellido "
    "apellidos cognome фамилия"
)
_CODES = word_set("code codes zip zipcode postcode postal plz fips icd sku naics")
_CODED = word_set(
    "store shop branch region area district county state country city site centre center clinic "
    "hospital school product category type group class department dept team channel plan segment "
    "brand campaign status location market office zone treatment arm"
)
_COUNTS = word_set("freq frequency count counts n cases")
_QUANTITIES = word_set("age dose temperature")
_SCALES = word_set(
    "none very low lower medium mid middle moderate high higher mild severe small large poor fair "
    "good excellent bad average never rarely sometimes often always strongly somewhat agree "
    "disagree neutral satisfied dissatisfied i ii iii iv v stage grade 低 中 高"
)
_KINDS = word_set(
    "race ethnicity ethnic religion sex gender marital occupation job industry sector party vote "
    "choice mode method brand species variety cultivar breed colour color diagnosis cause reason "
    "cluster kind topic language nationality province program programme prog trt treat condition "
    "block batch month day weekday season quarter label target digit outcome event subtype origin "
    "town stratum strata subject judge rater rep replicate wave year occ plot lab firm typ gruppe "
    "kategorie région groupe catégorie tipo grupo categoría gruppo тип группа регион"
)
_KIND_ENDINGS = tuple(word_set("type 类型 类别 种类 地区 组别 分组 民族 职业 方式 原因"))
_RATINGS = word_set(
    "rating rank score scale level grade stage severity satisfaction agreement quality frequency "
    "health pain age income size risk count likert"
)
_SET = re.compile(
    r"(?:match(?:ed|ing)?|risk)?(?:set|pair|stratum|strata|match|matchgroup|subclass)"
    r"(?:id|no|number)?|配对号?|匹配组"
)
_CASES = word_set("case cases control controls caco cc 病例 对照")
_TRIALS = word_set(
    "n total totals tot trials ntrials ntotal tested attempts denominator exposed examined "
    "screened sampled size number num gesamt anzahl 总数 总人数 样本量"
)
_TRIED = word_set("of at risk no sample group batch litter count people seeds eggs")


def words_in(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    words = re.findall(r"[^\W\d_]+", fold_label(spaced))
    if words and words[-1].endswith("id") and words[-1][:-2] in _SUBJECTS | _CODED | _ROWS:
        return [*words[:-1], words[-1][:-2], "id"]
    return words


def is_code(name: str) -> bool:
    """Named like "zip", "region code" or "store id"."""
    words = words_in(name)
    if name.endswith(("代码", "编码", "邮编")) or (words and {words[0], words[-1]} & _CODES):
        return not _SUBJECTS.intersection(words[:1]) or len(words) > 2 or words[-1] != "code"
    return len(words) > 1 and words[-1] in _ID | _SERIAL and words[-2] in _CODED


def is_subject(name: str) -> bool:
    """Named like "id", "patient" or "customer no."."""
    words = words_in(name)
    if not words or is_code(name):
        return False
    if name.endswith("编号") or words[0] in _ID or words[-1] in _ID:
        return True
    return words[0] in _SUBJECTS and _SERIAL.issuperset(words[1:])


def is_identifier(name: str) -> bool:
    """Named like "patient id", which no ordinary category is."""
    words = words_in(name)
    return is_subject(name) and len(words) > 1 and bool(_PEOPLE.intersection(words))


def is_person(name: str) -> bool:
    """Named like "doctor", "customer" or "seen by"."""
    words = words_in(name)
    if words == ["assigned", "to"] or (words[1:] == ["by"] and words[0] in _DONE_BY):
        return True
    return bool(words) and _is_role(words[-1])


def is_individual(name: str) -> bool:
    """Named like "surgeon", whose values are seldom anything but people."""
    return is_person(name) and words_in(name)[-1] not in _OFTEN_KINDS


def _is_role(word: str) -> bool:
    """A word for a person, also as German inflects it: "Patienten", "Kunden"."""
    return not _PEOPLE.isdisjoint((word, word.removesuffix("n"), word.removesuffix("en")))


def is_kind(word: str) -> bool:
    """A word for a kind of person or a step on a scale, such as "nurse" or "cardiologist"."""
    return word in _PEOPLE or word in _SCALES or word.endswith(("ist", "ician"))


def is_address(name: str) -> bool:
    return bool(_ADDRESS.intersection(words_in(name)))


def is_contact(name: str) -> bool:
    return bool((_CONTACT | {"contact", "whatsapp"}).intersection(words_in(name)))


def naming(name: str) -> Literal["person", "shared"] | None:
    """Named like "Name" or "patient name", or like "surname"; but not like "clinic name"."""
    words = {part for word in words_in(name) for part in _split_name(word)}
    if words & _PART_NAMES or (words & _NAME and words & _NAME_PARTS):
        return "shared"
    of_person = all(map(_is_role, words - _NAME - _AROUND_NAME))
    return "person" if words & _FULL_NAME or (words & _NAME and of_person) else None


def _split_name(word: str) -> list[str]:
    """As "ptname" into "pt" and "name"."""
    owner = word.removesuffix("name")
    return [owner, "name"] if owner != word and _is_role(owner) else [word]


def is_serial(name: str) -> bool:
    """Named like "No.", "row", "invoice number" or "phone", or not at all."""
    words = words_in(name)
    if not words or name.endswith("号"):
        return True
    return words[-1] in _SERIAL | _CONTACT or _ROWS.issuperset(words)


def is_count(name: str) -> bool:
    return fold_label(name) in _COUNTS


def is_quantity(name: str) -> bool:
    return bool(_QUANTITIES.intersection(words_in(name)))


def is_nominal(name: str) -> bool:
    """Named like "region" or "mode of travel", whose numbers are codes of kinds."""
    words = set(words_in(name))
    is_named_so = (
        bool(words & (_KINDS | _CODED | _ID))
        or fold_label(name).endswith(_KIND_ENDINGS)
        or is_code(name)
    )
    return is_named_so and not words & _RATINGS


def is_stratum(name: str) -> bool:
    return bool(STRATUM_NAME.fullmatch(squeezed(name)))


def is_cluster(name: str) -> bool:
    """Named like a survey's primary sampling unit."""
    return bool(CLUSTER_NAME.fullmatch(squeezed(name)))


def is_set(name: str) -> bool:
    """Named like "pair" or "match id"."""
    return bool(_SET.fullmatch(squeezed(name)))


def is_case(name: str) -> bool:
    return not _CASES.isdisjoint(words_in(name))


def is_trials(name: str) -> bool:
    """Named like "n", "total" or "number tested"; but not like "total cholesterol"."""
    words = set(words_in(name))
    return bool(words & _TRIALS) and all(
        word in _TRIALS | _TRIED or word.removesuffix("s") in _SUBJECTS for word in words
    )
