"""Orders that are evident, and labels that only look ordered."""

import random

import numpy as np
import pandas as pd
import pytest

import logreg
from logreg import Settings
from logreg.design.orders import evident_order
from logreg.design.scales import in_order
from logreg.messages import Label
from logreg.tables import Table

AGREEMENT = ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree")
SCALES = """\
Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree
Very dissatisfied|Somewhat dissatisfied|Neutral|Somewhat satisfied|Very satisfied
Not at all likely|Not very likely|Somewhat likely|Very likely|Extremely likely
Very unlikely|Unlikely|Likely|Very likely
Not too happy|Pretty happy|Very happy
Not at all|A little|Moderately|Quite a bit|Extremely
Not at all|Slightly|Very
Never|Rarely|Sometimes|Often|Very often|Always
Poor|Fair|Good|Very good|Excellent
Very bad|Bad|Fair|Good|Very good
None|Mild|Moderate|Severe|Very severe
low risk|medium risk|high risk
Very low|Low|Medium|High|Very high
Too Little|About Right|Too Much
Stage I|Stage IIa|Stage IIb|Stage III|Stage IV
1st|2nd|3rd
<18|18-24|25-34|65+
Under $10,000|$10,000 to $19,999|$20,000 or more
(0,19]|(19,39]|(39,100]|(100,Inf]
0|1-2|3-5|more than 5
1 - Poor|2 - Fair|3 - Good
1 - Very poor|2|3|4|5 - Excellent
Much worse|Worse|About the same|Better|Much better
非常不满意|不满意|一般|满意|非常满意
很不同意|不太同意|比较同意|非常同意
从不|很少|有时|经常|总是
轻度|中度|重度
差|中|良|优
I期|II期|III期
一级|二级|三级
sehr unzufrieden|eher unzufrieden|teils/teils|eher zufrieden|sehr zufrieden
stimme überhaupt nicht zu|stimme eher nicht zu|stimme eher zu|stimme voll und ganz zu
Pas du tout d'accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord
Nada satisfecho|Poco satisfecho|Bastante satisfecho|Muy satisfecho
Muy mala|Mala|Regular|Buena|Muy buena
Discordo totalmente|Discordo|Neutro|Concordo|Concordo totalmente
basso|medio|alto
zeer ontevreden|ontevreden|neutraal|tevreden|zeer tevreden
Полностью не согласен|Скорее не согласен|Скорее согласен|Полностью согласен
低い|普通|高い
とても不満|やや不満|普通|やや満足|とても満足
매우 불만족|불만족|보통|만족|매우 만족
Not important|Slightly important|Moderately important|Important|Very important
unlikely|somewhat likely|very likely
No pain|Mild pain|Moderate pain|Severe pain
Definitely not|Probably not|Probably yes|Definitely yes
None|Some|Marked
कभी नहीं|कभी कभी|हमेशा
None|1-2|3+
not|notvery|somewhat|very
stronglydisagree|disagree|agree|stronglyagree
Under 2,600|2,600 to 5,200|5,200 to 10,400|Above 10,400
500-999|1.000-1.999|2.000-10.000
500 - 999|1 000 - 1 999|10 000 +
0,5-1,5|1,6-2|10-20
< 15k|15-25k|25-40k|> 40k
$500k-$1m|$1m-$2m|over $2m
5000-8000元|8000-1万元|1-2万元|2万元以上
less than 6 months|1-2 years|3-5 years
2 weeks|1-3 months|more than 1 year
<1Mo|1-3Mo|3-12Mo|1-2Yr|>5Yr
6个月以下|6个月-1年|1-3年|3年以上
under 30 min|30-60 min|1-2 hours
never|1-3 times a month|1-2 times a week|3-4 times a week
1-2 days a month|1-2 days a week|3-7 days a week
Never|Less than once a month|Once a week|2-3 times a week|Daily
Less than a year|1-2 years|3-5 years
半年以下|1-2年|3年以上
(0,500]|(500,1e+03]|(1e+03,1.5e+03]
below -5|-5 to 0|0 to 5|above 5
1960-64|1965-69|1970-74
5-|10-|100-
2_11-20|3_21-50|4_51+
none|highschool|bachelor|master|phd
less than high school|high school|some college|bachelor's degree or higher
初中及以下|高中/中专|大专|本科及以上
No/Mild|Moderate|Severe"""
KINDS = """\
Adelie|Chinstrap|Gentoo
group 1|group 2|group 3
1. White|2. Black|3. Asian
left|right|both
A|B|C
North|South|East
Type 1|Type 2|Type 3
more than a hundred|0|over 10
under 500 g|1-2 kg|3-4 kg
1-2 times a week|every 2-3 months|over 4 years
0-1|1-2|2-1|3-1
2019-01|2019-02|2020-01
no|yes|no internet service
Q42010|Q12011|Q22011
Left|Neither|Right"""


def table_of(labels, name="y"):
    cells = labels.repeat(20) if isinstance(labels, pd.Categorical) else np.repeat(labels, 20)
    x = np.random.default_rng(0).normal(size=len(cells))
    return Table.from_frame(pd.DataFrame({"x": x, name: cells}))


def test_scales_are_put_in_order_and_kinds_are_not():
    draw = random.Random(0)
    for scale in (tuple(line.split("|")) for line in SCALES.splitlines()):
        assert in_order(draw.sample(scale, len(scale))) == scale
    assert [line for line in KINDS.splitlines() if in_order(line.split("|"))] == []


@pytest.mark.parametrize(
    ("name", "values", "is_ordered"),
    [
        ("rating", [1, 2, 3, 4, 5], True),
        ("q7", [-2, -1, 0, 1, 2], True),
        ("age group", [1, 2, 3], True),
        ("region", [1, 2, 3, 4], False),
        ("地区", [1, 2, 3, 4], False),
        ("Block", ["I", "II", "III"], False),
        ("q7", [1, 2, 3, 4, 9], False),  # The 9 may be no answer.
        ("q7", [101, 205, 310], False),
        ("q7", [0, 1], False),
    ],
)
def test_whole_numbers_are_a_scale_unless_they_are_codes(name, values, is_ordered):
    expected = tuple(map(str, values)) if is_ordered else None
    assert evident_order(table_of(values, name), Settings(name)) == expected


def test_named_codes_are_judged_by_their_names():
    def order(*names):
        codes = {code: name for code, name in zip("123", names, strict=True) if name}
        return evident_order(table_of([1, 2, 3]), Settings("y", labels={"y": Label(codes=codes)}))

    assert order("bus", "car", "train") is None
    assert order("often", "sometimes", "never") == ("3", "2", "1")
    assert order("cold", None, "hot") == ("1", "2", "3")


def test_a_declared_order_bands_and_merges():
    medals = ("bronze", "silver", "gold")
    assert evident_order(table_of(pd.Categorical(medals, medals, True)), Settings("y")) == medals
    table = table_of(AGREEMENT)
    bands = ("under 0", "0 to under 1", "1 or more")
    assert evident_order(table, Settings("x", bands={"x": [0, 1]})) == bands
    near, far = (dict.fromkeys(pair, "m") for pair in (AGREEMENT[:2], AGREEMENT[::3]))
    assert evident_order(table, Settings("y", merge={"y": near})) == ("m", *AGREEMENT[2:])
    assert evident_order(table, Settings("y", merge={"y": far})) is None


def test_the_api_orders_nothing_unasked_and_its_remedy_sets_no_answers_aside():
    table = table_of([*AGREEMENT, "Don't know", "Not applicable"])
    plain = logreg.analyze(table, "y")
    assert (plain.is_ordered, len(plain.classes)) == (False, 6)
    (finding,) = (x for x in plain.findings if x.kind == "ordered_outcome")
    ordered = logreg.analyze(table, "y", **finding.remedies[0].changes)
    assert (ordered.is_ordered, ordered.classes, ordered.rows_used) == (True, AGREEMENT, 80)
    assert "no place in the order: 40 cells" in ordered.cases.table.notes[-1].message
    with pytest.raises(logreg.DataError, match=r"“Don't know” in row \d+, and the order lacks"):
        logreg.analyze(table, "y", order=AGREEMENT)


def test_a_predictor_of_bands_is_listed_in_order_before_its_non_answers():
    bands = ["Under 2,600", "2,600 to 5,200", "5,200 to 10,400", "Above 10,400", "Refused"]
    frame = pd.DataFrame({"income": bands * 8, "y": [0, 1] * 20})
    assert logreg.analyze(frame, "y").model.variables["income"].levels == tuple(bands)
