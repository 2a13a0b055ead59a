"""Whether a column's values name people: by its header, or by what its cells look like."""

import re
from collections.abc import Sequence
from typing import Literal

from logreg.design import names
from logreg.design.ranges import ranges
from logreg.tables import fold_label

# A full name, an e-mail address or a phone number stands for one person. Strangers share a
# first name or a surname.
Naming = Literal["person", "shared"]

SAMPLE = 200  # Labels.

_EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.[^\W\d_]{2,}")
_PHONE = re.compile(r"\+?[\d\s().\-/]+(\s?(x|ext\.?)\s?\d+)?")
_RANGE_OR_DECIMAL = re.compile(r"[1-9]\d*00 ?- ?\d*(00|99)|\d+\.\d+( ?- ?\d+\.\d+)?")
_CHINESE_NAME = re.compile(
    "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁"
    "任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严][一-鿿]{1,2}"
)
_CHINESE_KINDS = tuple("卡病症压型类级色区省市县部科业")  # They end a word, and hardly a name.
_TITLES = names.word_set("mr mrs ms miss dr prof herr frau sr sra mme")
_GIVEN_NAMES = names.word_set(
    """
    aaron adam ahmed aisha alan albert alejandro alex alexander alexandra ali alice alicia amanda
    amelia amir amy ana andrea andreas andrew angela ann anna anne anthony antonio arjun arthur
    ashley barbara ben benjamin betty bob brenda brian bruno camille carl carla carlos carmen carol
    caroline catherine chen chloe chris christian christina christine christopher claire clara
    claudia cynthia dan daniel daniela dave david deborah dennis diana diane diego dmitri donald
    donna dorothy edward elena elizabeth ella emily emma eric erik ethan eva fatima felix fernando
    fiona francesca francesco francisco frank gabriel gary george giovanni giulia grace greg gregory
    hannah hans harry hassan helen henry hiroshi hugo ian ibrahim ines ingrid irina isabel isabella
    ivan jack jacob james jan jane janet jason javier jean jeffrey jennifer jessica jim joan joe
    johann john jonas jonathan jorge jose josé joseph joshua joão juan julia julie justin karen karl
    kate katherine kathleen kenneth kevin kim klaus lars laura lauren lea lena leo leon liam linda
    lisa louis luca lucas lucia lucy luis lukas manuel marco margaret maria marie mario mark marta
    martha martin mary maría matthew max maya megan mei melissa mia michael michelle miguel mike
    mohamed mohammed monica muhammad nadia nancy natalia nicholas nicole nina noah nora olga oliver
    olivia omar oscar pablo pamela patricia patrick paul paula pedro peter petra philip pierre priya
    rachel rahul raj rebecca richard robert ronald rosa ruth ryan sabine sam samantha samuel sandra
    sara sarah scott sean sergei sharon simon sofia sophia sophie stefan stephanie stephen steve
    steven susan tim timothy thomas tina tom ursula victor wei william wolfgang yuki yusuf zoe
    """
)
# Common ones that are no everyday word.
_SURNAMES = names.word_set(
    """
    adams allen anderson bailey baker becker bennett campbell carter clark collins costa cruz davies
    davis diaz dubois edwards evans fernandez ferrari fischer flores garcia gomez gonzalez gupta
    harris hernandez hoffmann huang hughes ivanov johnson jones kaur kelly khan kowalski kumar lee
    lewis liu lopez martinez meyer miller mitchell moore morales morgan morris muller murphy müller
    nelson nguyen novak okafor ortiz parker patel perez phillips ramirez reyes rivera roberts
    robinson rodriguez rossi sanchez santos sato schmidt schneider shah sharma silva singh smith
    stewart suzuki tanaka taylor thompson torres tran turner wagner walker wang weber williams
    wilson wong wright yang zhang
    """
)
_NAMES = _GIVEN_NAMES | _SURNAMES
_PLACES = names.word_set(
    "county city school high elementary academy college university hospital clinic center centre "
    "library building inc ltd llc"
)
# These give away a phrase that is only capitalised like a name: "Heart Failure", "New York".
_EVERYDAY = _PLACES | names.word_set(
    "new san santa los las saint st north south east west central united island islands river lake "
    "creek park bay street road the of and or in on at to for with not no yes other very too all "
    "full part time home health care food card credit service sales heart blood type group red blue"
)
_EVERYDAY_ENDING = re.compile(
    r"...(?:[ts]ion|ment|ing|ity|ness|ics?|ical|ive|ure|[ae]nce|ism|itis|osis|ogy|ern|ous|able|"
    r"ful|ease|ware|tor|[^e]ed)s?$"
)
_PARTICLES = names.word_set("de del della da di do dos du la le van von der den ter bin ibn al el")
FEWEST_NAMES = 5


def _is_phone(label: str) -> bool:
    digits = sum(map(str.isdigit, label))
    return 7 <= digits <= 17 and bool(_PHONE.fullmatch(label)) and not _is_amount(label)


def _are_phones(labels: Sequence[str]) -> bool:
    """Not bands such as 3001-5000 and 5001-8000, of which each begins where another has ended."""
    phones = [label for label in labels if _is_phone(label)]
    bands = ranges(phones)
    return 2 * len(phones) >= len(labels) and not (bands and all(x.low < x.high for x in bands))


def _are_chinese_names(labels: Sequence[str]) -> bool:
    """People differ in their surnames, where the weekdays all start with 周."""
    found = [x for x in labels if _CHINESE_NAME.fullmatch(x) and not x.endswith(_CHINESE_KINDS)]
    is_varied = len({label[0] for label in found}) > 2
    return len(labels) >= FEWEST_NAMES and len(found) >= 0.7 * len(labels) and is_varied


def _is_amount(label: str) -> bool:
    return bool(_RANGE_OR_DECIMAL.fullmatch(label)) or bool(re.match(r"(19|20)\d\d[-/]", label))


def _starts_like_a_name(label: str) -> bool:
    """As in "Anna Meyer", "Dr Meyer", "A. Meyer" and "Meyer, Anna"."""
    if _PLACES.intersection(_words(label)):  # Only named after someone.
        return False
    starts = re.findall(r"(?:^(?:\w[. ]\s*)*|,\s*)([^\W\d_]+)", fold_label(label))
    return any(word in _NAMES or word in _TITLES for word in starts)


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold_label(label))


def _is_clearly_person(header: str, label: str) -> bool:
    """What one label shows alone: a title, or a known name under a header for people."""
    words = _words(label)
    if len(words) > 1 and words[0] in _TITLES - {"ms", "miss"}:
        return True
    return bool(names.naming(header) or names.is_person(header)) and _starts_like_a_name(label)


def _could_be_surname(label: str) -> bool:
    is_word = len(label) > 2 and label.isalpha() and label.istitle()
    return is_word and not names.is_kind(label.lower())


def naming(header: str, labels: Sequence[str]) -> Naming | None:
    """How a column of labels names people, if it does."""
    if any("@" in label and _EMAIL.search(label) for label in labels):
        return "person"
    sample = labels[:: len(labels) // SAMPLE + 1]
    if len(sample) < 3:  # Mostly a yes or no, whatever its header.
        return "person" if sample and all(_is_clearly_person(header, x) for x in sample) else None
    if by_header := names.naming(header):
        return by_header

    def share(holds: Sequence[object]) -> float:
        return sum(map(bool, holds)) / len(sample)

    words = [_words(label) for label in sample]
    several = [2 <= len(parts) <= 5 for parts in words]
    known = [_starts_like_a_name(label) for label in sample]
    if (
        _are_phones(sample)
        or (share(several) >= 0.5 and (share(known) >= 0.3 or names.is_person(header)))
        or (names.is_address(header) and share([re.search(r"\d", x) for x in sample]) >= 0.5)
        or _are_chinese_names(sample)
    ):
        return "person"
    if share([len(parts) == 1 and parts[0] in _NAMES for parts in words]) >= 0.5:
        return "shared"
    surnames = len(sample) >= 5 and share([_could_be_surname(x) for x in sample]) >= 0.8
    return "shared" if surnames and names.is_individual(header) else None


def could_name(labels: Sequence[str]) -> bool:
    """Whether labels have the shape of full names, though no list knows them.

    So have some teams and brands, which only the user can tell from people.
    """
    sample = labels[:: len(labels) // SAMPLE + 1]
    shaped = [_words(label) for label in sample if _has_name_shape(label)]
    if len(shaped) < max(FEWEST_NAMES, 0.7 * len(sample)):
        return False
    # Kinds share their words far more than people do: "Wheat Bread", "Rye Bread".
    ends = [{words[at] for words in shaped} for at in (0, -1)]
    is_varied = min(map(len, ends)) > 0.5 * len(shaped)
    return is_varied and sum(any(map(_is_everyday, words)) for words in shaped) < 0.3 * len(shaped)


def _has_name_shape(label: str) -> bool:
    words = [x for x in re.split(r"[\s,.]+", label) if x and x not in _PARTICLES]
    return 2 <= len(words) <= 4 and all(
        x[0].isupper() and re.sub("['’-]", "", x).isalpha() for x in words
    )


def _is_everyday(word: str) -> bool:
    is_kind = len(word) > 2 and names.is_kind(word)  # "I" and "V" are initials too.
    return is_kind or word in _EVERYDAY or bool(_EVERYDAY_ENDING.search(word))
