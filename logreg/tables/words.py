"""Words that mean something to the reader, in the languages that users write them in."""

import re
import unicodedata


def composed(text: str) -> str:
    """With each accented letter as one character. A Mac may store a letter and an accent."""
    return unicodedata.normalize("NFC", text)


def fold_label(text: str) -> str:
    """The form in which labels that differ only in case or outer spaces are equal."""
    return composed(text.strip().casefold())


def squeezed(name: str) -> str:
    """Folded, and without what is neither letter nor digit."""
    return re.sub(r"[\W_]", "", fold_label(name))


def _folded(words: str) -> frozenset[str]:
    return frozenset(fold_label(word) for word in words.split("|"))


YES_WORDS = _folded(
    "yes|y|true|t|ja|j|wahr|waar|oui|vrai|sí|si|sì|sim|verdadero|verdadeiro|vero|tak|prawda|ano|"
    "áno|igen|da|kyllä|evet|ya|có|ναι|да|так|истина|是|是的|有|真|はい|あり|예|네|نعم|כן|हाँ|ใช่"
)
NO_WORDS = _folded(
    "no|n|false|f|nein|falsch|nee|onwaar|non|faux|não|nao|falso|nej|nei|nie|fałsz|ne|nem|nu|ei|"
    "hayır|hayir|tidak|không|όχι|нет|не|ні|ложь|否|不是|无|無|没有|假|いいえ|なし|아니요|아니오|"
    "لا|לא|नहीं|ไม่ใช่"
)

POSITIVE_WORDS = _folded("positive|pos|+ve|positiv|positif|positivo|阳性")
NEGATIVE_WORDS = _folded("negative|neg|-ve|negativ|négatif|negativo|阴性")
MALE_WORDS = _folded(
    "male|males|m|man|men|masculine|männlich|mann|homme|masculin|hombre|masculino|varón|homem|uomo|"
    "maschio|mężczyzna|erkek|мужской|мужчина|муж|м|男|男性|남|남성|남자"
)
FEMALE_WORDS = _folded(
    "female|females|f|w|woman|women|feminine|weiblich|frau|femme|féminin|mujer|femenino|feminino|"
    "mulher|donna|femmina|vrouw|kobieta|kadın|женский|женщина|жен|ж|女|女性|여|여성|여자"
)
TICKS = _folded("x|×|✓|✔|✔️|☑|☑️|✅|☒|✗|✘|√|○|●|х|checked|ticked|selected")
# In an outcome with two classes, or among measurements, these say that the value is not known.
NON_ANSWERS = _folded(
    "unknown|unk|not known|don't know|don’t know|dont know|do not know|dk|unsure|not sure|refused|"
    "declined|prefer not to say|prefer not to answer|no answer|no response|not answered|not stated|"
    "not recorded|not reported|not available|not applicable|no data|missing|pending|tbd|tbc|"
    "lost to follow-up|lost to follow up|unbekannt|weiß nicht|keine angabe|inconnu|ne sait pas|nsp|"
    "desconocido|no sabe|ns/nc|desconhecido|sconosciuto|onbekend|неизвестно|未知|不详|不明|不知道|"
    "not done|not measured|not tested|not checked|not examined|not collected|not documented|"
    "nicht gemessen|nicht erhoben|fehlt|non mesuré|non fait|manquant|no medido|sin dato|sin datos|"
    "нет данных|未查|未测|未做|未检|未检查|未检测|未测量|未记录|未填|未填写|未提供|未报告|拒查|"
    "拒测|待查|缺失|缺|暂无|无数据|无记录|失访|不詳|未測|未測定|未検査|欠測|미상|미측정"
)
# Beside the steps of a scale, these say so too.
OFF_SCALE = _folded(
    "na|n.a|n/a|nap|iap|does not apply|doesn't apply|doesn’t apply|inapplicable|not relevant|"
    "no opinion|can't say|can’t say|cannot say|can't choose|can’t choose|cannot choose|refusal|"
    "i don't know|i don’t know|i do not know|i prefer not to say|rather not say|not asked|skipped|"
    "not assessed|not rated|unrated|other|weiss nicht|nicht zutreffend|sans opinion|"
    "je ne sais pas|sans objet|non concerné|no sé|no contesta|no aplica|não sei|não sabe|"
    "não se aplica|non so|non sa|non applicabile|weet niet|weet ik niet|geen mening|n.v.t|"
    "не знаю|затрудняюсь ответить|nie wiem|trudno powiedzieć|nevím|nem tudom|nu știu|vet inte|"
    "vet ikke|ved ikke|en osaa sanoa|bilmiyorum|fikrim yok|tidak tahu|không biết|δεν ξέρω|不适用|"
    "不清楚|说不清|拒绝回答|拒答|其他|わからない|分からない|無回答|모름|无法选择|لا أعرف|לא יודע|"
    "पता नहीं|ไม่ทราบ"
)

_SPREADSHEET_ERRORS = _folded(
    "#N/A|#DIV/0!|#VALUE!|#REF!|#NAME?|#NUM!|#NULL!|#SPILL!|#CALC!|#ERROR!|#NV|#WERT!|#BEZUG!|"
    "#ZAHL!|#VALEUR!|#NOM?|#NOMBRE!|#N/D|#¡DIV/0!|#¡VALOR!|#¡REF!|#VALOR!|#VALORE!|#N/B|"
    "#WAARDE!|#Н/Д|#ДЕЛ/0!|#ЗНАЧ!|#ССЫЛКА!"
)
# Missing in any column. "NA" is not among them, since it is also North America.
TEXT_MARKERS = _SPREADSHEET_ERRORS | _folded(r"n/a|null|(null)|?|nan|<na>|\N")
# Missing among numbers and dates.
NUMBER_MARKERS = TEXT_MARKERS | _folded(
    "na|n.a.|n.a|n/d|n.d.|k.a.|.|..|...|…|-|--|---|–|—|−|??|none|nat|missing|unknown|(blank)|无"
)
# Missing among numbers too, but beside a few distinct numbers they may be one more level.
NO_VALUE_WORDS = NON_ANSWERS | _folded("/|／|\\|——|－|？|不适用|不清楚|拒答|拒绝回答")

_TOTAL = (
    "totals?|totale|totaal|totalt|totaux|sum|summe|summa|suma|soma|somme|gesamt(?:summe|ergebnis)?|"
    "insgesamt|zwischensumme|ergebnis|razem|celkem|toplam|итого?|всего"
)
_STATISTIC = (
    "average|avg|mean|median|count|min(?:imum)?|max(?:imum)?|sd|std|stdev|mittelwert|"
    "durchschnitt|moyenne|promedio|média|media|среднее|平均值?"
)
# Both match a whole folded cell.
TOTAL_LABEL = re.compile(
    rf"(?:.*\s|sub-?|sous-)?(?:{_TOTAL})(?:[\s:.(].*)?|.*(?:合计|总计|小计|合計|総計|總計|小計|합계).?"
)
STATISTIC_LABEL = re.compile(rf"(?:{_STATISTIC})[:.]?")

# Both match a whole squeezed name, as in NHANES, BRFSS, NHIS, MEPS, GSS, NSDUH, DHS and PISA.
STRATUM_NAME = re.compile(
    r".*strat(?:a|um|e|ification)?(?:id|var|code|no|c)?\d*|sdmvstra|ststr|varstr\d*|vestrc?|"
    r"[hm]?v02[23]|schicht|estrato|层|分层"
)
CLUSTER_NAME = re.compile(
    r"(?:sdmv|var|v|p|survey)?(?:psu|upm|secu)(?:id|code|no|p)?\d*|(?:survey|sampl(?:e|ing))?"
    r"(?:cluster|clust)(?:id|code|no|number)?|(?:primary)?samplingunit|verep|[hm]?v0[02]1|"
    r"klumpen|grappe|conglomerado|群|整群"
)
IDENTIFIER_NAME = re.compile(
    r"(?i:(?:^|[\W_])id|^(?:subject|subj|patient|participant|respondent|household)\W?_?(?:id|no|"
    r"number)?\.?)$|[a-z]I[dD]$|(?:编|住院|病案|病历)号$"
)
