"""The words of rating scales, in the languages that users write them in.

Steps are parted by " < ", and the words for one step by "|". A word that ends in "*" takes an
ending, as for gender. The step after " < = " is the scale's middle.
"""

import re
from functools import cache

from logreg.tables import fold_label

Scale = dict[str, float]  # Each word's distance from the middle.

_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"  # Chinese and Japanese, where each character is a word.
_WORD = re.compile(rf"[{_UNSPACED}]|[<>≤≥+]|[^\s\d!-@\[-`{{-~’–—、，（）{_UNSPACED}]+")

# How much of a quality. The middle is the bare word: "happy", between "fairly" and "very happy".
DEGREES = (
    "a little|little|a bit|slightly|mildly|a little bit|wenig|kaum|un peu|un poco|um pouco|un po|"
    "een beetje|немного|有点|有一点|稍微|略微|少し|약간 < "
    "somewhat|some|partly|partially|tend to|etwas|teilweise|algo|parcialmente|enigszins|частично|"
    "有些|やや|다소 < "
    "moderately|mittelmäßig|moyennement|modérément|moderadamente|moderatamente|matig|умеренно < "
    "fairly|pretty|quite|rather|mostly|quite a bit|quite a lot|eher|ziemlich|überwiegend|plutôt|"
    "assez|bastante|abbastanza|piuttosto|tamelijk|redelijk|vrij|скорее|довольно|raczej|ganska|"
    "spíše|melko|oldukça|比较|较|較|基本|まあ|どちらかといえば|대체로 < = < "
    "very|very much|much|a lot|lot|highly|strongly|strong|a great deal|sehr|stark|viel|très|"
    "beaucoup|muy|mucho|muito|molto|zeer|heel|erg|veel|очень|намного|bardzo|zdecydowanie|mycket|"
    "meget|svært|velmi|veľmi|nagyon|foarte|erittäin|çok|sangat|rất|πολύ|дуже|很|とても|매우|"
    "جدا|מאוד|बहुत < "
    "extremely|completely|totally|entirely|fully|definitely|absolutely|äußerst|völlig|voll|"
    "voll und ganz|vollkommen|extrêmement|tout à fait|totalement|complètement|totalmente|"
    "completamente|extremadamente|extremamente|estremamente|del tutto|helemaal|volledig|uiterst|"
    "полностью|совершенно|крайне|całkowicie|helt|täysin|kesinlikle|非常|十分|完全|极|極|非常に"
)
# How much it is denied, from most to least. A degree beside a plain "not" does the same.
DENIALS = (
    "not at all|überhaupt nicht|gar nicht|pas du tout|nada|per niente|per nulla|helemaal niet|"
    "совсем не|一点也不|一点都不|根本不 < "
    "not|no|nicht|pas|não|non|niet|не|nie|inte|ikke|tidak|không|不 < "
    "not very|not too|not so|not much|not really|not that|nicht sehr|nicht so|weniger|peu|pas très|"
    "poco|pouco|niet zo|не очень|不太|不大|不很|不怎么"
)
OPPOSITE_PREFIXES = "un|dis|in|im|ir|on|des|mé|не|nie|ne|miss|o|u|不|불"
NEUTRAL = (
    "neutral|undecided|mixed|in between|so so|moderate|middle of the road|teils teils|"
    "unentschieden|neutre|neutro|neutrale|neutraal|indiferente|indifferent|нейтрально|neutralny|"
    "kararsızım|netral|一般|中立|普通|无所谓|不确定|どちらともいえない|どちらでもない|보통"
)
NEITHER = "neither|weder|ni|nem|né|noch|ни|ani|varken|hverken|既不"

SCALES = (
    # Agreement, and other pairs of opposites that no prefix makes.
    "disagree|lehne ab|en desacuerdo|discordo|in disaccordo|oneens|mee oneens|katılmıyorum|反对|"
    "反対|반대 < = < agree|stimme zu|de acuerdo|concordo|d accordo|eens|mee eens|katılıyorum|同意|"
    "赞成|赞同|賛成|찬성",
    "oppose|opposed|against < = < support|favor|favour|in favor|in favour",
    "dissatisfied|unsatisfied|不満 < = < satisfied|満足|満",
    "negative|negativ*|négati*|消极|负面 < = < positive|positiv*|positi*|积极|正面",
    "difficult|hard|schwer|schwierig|difficile|difícil|困难|难 < = < easy|leicht|einfach|facile|"
    "fácil|容易",
    "liberal < = centre|center < conservative",
    "definitely not < no|nein|non|não|nee|нет|否 < probably not < = "
    "maybe|perhaps|possibly|vielleicht|peut être|"
    "quizás|tal vez|talvez|forse|misschien|возможно|可能|也许 < probably|probably yes < "
    "yes|ja|oui|sí|sim|sì|да|是",
    # Frequency.
    "never|none|not at all|none of the time|nie|niemals|jamais|nunca|mai|nooit|никогда|nigdy|nikdy|"
    "soha|niciodată|aldrig|aldri|ei koskaan|asla|hiçbir zaman|tidak pernah|không bao giờ|ποτέ|"
    "ніколи|从不|从来不|从未|没有|全くない|أبدا|אף פעם|कभी नहीं|ไม่เคย < "
    "almost never|hardly ever|fast nie|presque jamais|casi nunca|quase nunca|quasi mai|几乎不 < "
    "rarely|seldom|infrequent|a little of the time|selten|rarement|raramente|rara vez|zelden|"
    "редко|rzadko|"
    "zřídka|ritkán|rar|sällan|sjelden|sjældent|harvoin|nadiren|jarang|hiếm khi|σπάνια|рідко|很少|"
    "极少|まれに|نادرا < "
    "occasionally|occasional|gelegentlich|occasionnellement|ocasionalmente|偶尔|たまに < = "
    "sometimes|some of the time|several days|manchmal|parfois|quelquefois|a veces|às vezes|a volte|"
    "qualche volta|soms|иногда|czasami|někdy|néha|uneori|ibland|noen ganger|joskus|bazen|"
    "kadang kadang|thỉnh thoảng|μερικές φορές|іноді|有时|有时候|時々|ときどき|가끔|أحيانا|לפעמים|"
    "कभी कभी|บางครั้ง < "
    "often|frequently|frequent|regularly|regular|more than half the days|oft|häufig|souvent|"
    "a menudo|frecuentemente|frequentemente|spesso|vaak|часто|często|často|gyakran|des|ofta|ofte|"
    "usein|sık sık|sering|thường xuyên|συχνά|经常|常常|よく|자주|غالبا|अक्सर|บ่อย < "
    "usually|most of the time|most of time|meistens < "
    "almost always|nearly every day|fast immer|presque toujours|casi siempre|quase sempre|"
    "quasi sempre < "
    "always|all of the time|all the time|immer|toujours|siempre|sempre|altijd|всегда|zawsze|vždy|"
    "mindig|întotdeauna|alltid|altid|aina|her zaman|selalu|luôn luôn|πάντα|завжди|总是|いつも|항상|"
    "دائما|תמיד|हमेशा|เสมอ",
    "never|从不 < rarely|less often < yearly|annually|once a year|每年 < several times a year|"
    "a few times a year < less than monthly|less than once a month < = monthly|once a month|每月 < "
    "several times a month|a few times a month < weekly|once a week|every week|每周 < "
    "several times a week|a few times a week < daily|every day|once a day|每天 < "
    "several times a day",
    # Quality, and change.
    "terrible|awful < poor|bad|schlecht|mauvais*|mal*|ruim|mau|cattiv*|scars*|slecht|плох*|zł*|"
    "dålig|dårlig|huono|kötü|buruk|差|不好|不及格|悪い|나쁨 < below average < = "
    "fair|average|typical|ok|okay|acceptable|adequate|satisfactory|medium|mittel|mittelmäßig|befriedigend|"
    "moyen*|passable|regular|razoável|discret*|sufficiente|gaat wel|voldoende|удовлетворительн*|"
    "средн*|średni*|orta|cukup|中|中等|及格|可 < above average < "
    "good|gut|bon*|bien|buen*|bom|boa|buon*|goed|хорош*|dobr*|bra|god|hyvä|iyi|baik|好|良|良好|"
    "良い|좋음 < great < excellent*|outstanding|ausgezeichnet|excelente|ótim*|ottim*|eccellente|"
    "uitstekend|отличн*|优|优秀|優",
    "worse|worsened|deteriorated|decreased|decrease|less|fewer|schlechter|pire|peor|pior|peggio|"
    "slechter|хуже|恶化|更差|下降 < = same|the same|about the same|stayed the same|unchanged|"
    "no change|stable|gleich|unverändert|pareil|igual|uguale|gelijk|без изменений|不变|无变化|无效 "
    "< better|improved|increased|increase|more|besser|mieux|mejor|melhor|meglio|beter|лучше|好转|"
    "改善|更好|有效|上升 < 显效 < cured|recovered|治愈|痊愈",
    # Severity and amount.
    "none|no|absent|normal|nil|kein*|aucun*|ningun*|nenhum*|nessun*|geen|нет|brak|无|正常|なし|"
    "없음 < minimal|trace < low|mild|slight|minor|light|small|short|little|a little|few|lower|weak|"
    "niedrig|gering|leicht|klein|faible|bas*|léger|légère|petit*|baj*|leve|pequeñ*|baix*|lieve|"
    "laag|licht|низк*|легк*|лёгк*|nisk*|nízk*|alacsony|scăzut|låg|lav|matala|düşük|hafif|rendah|"
    "ringan|thấp|χαμηλ*|низьк*|低|轻|轻度|轻微|小|少|弱|軽度|低い|낮음|경증|منخفض|נמוך|कम|ต่ำ < "
    "lower middle|medium low|below average < = "
    "medium|midsize|med|mid|middle|moderate|intermediate|average|some|mittel|mäßig|mittelschwer|moyen*|"
    "modéré*|medi*|médi*|moderad*|moderat*|gemiddeld|midden|matig|средн*|умеренн*|średni*|střední|"
    "stredn*|közepes|medel|middels|middel|keskitaso|orta|sedang|trung bình|μέτρι*|середн*|中|中度|"
    "中等|中等度|중간|중등도|متوسط|בינוני|मध्यम|ปานกลาง < "
    "upper middle|medium high|above average < "
    "high|severe|serious|major|marked|heavy|large|big|long|a lot|many|higher|upper|strong|hoch|"
    "schwer|groß|stark|élevé*|haut*|fort*|sévère|grave|grand*|alt*|sever*|hoog|ernstig|высок*|"
    "тяжел*|тяжёл*|wysok*|vysok*|magas|ridicat|hög|høy|høj|korkea|yüksek|şiddetli|tinggi|berat|"
    "cao|υψηλ*|висок*|高|重|重度|严重|大|多|强|高い|높음|중증|مرتفع|גבוה|उच्च|สูง < "
    "extreme|critical|profound|life threatening|危重 < fatal",
    "l < = m < h",
    "xs < s < = m < l < xl < xxl",
    "too little|too few|too low|zu wenig|太少 < = about right|just right|right amount|"
    "genau richtig|正好|适中 < too much|too many|too high|zu viel|太多",
    "underweight|偏瘦 < = normal|normal weight|healthy|healthy weight|正常 < overweight|超重 < "
    "obese|obesity|肥胖",
    # Stage.
    "early|früh|précoce|早期 < = middle|mid|intermediate|中期 < late|advanced|spät|avancé|晚期",
    "beginner|novice|basic|初级 < = intermediate|中级 < advanced|高级 < expert",
    "first < = second < third < fourth < fifth",
    "freshman < = sophomore < junior < senior",
    "none|no schooling|no formal education|文盲 < primary|primary school|elementary|小学 < "
    "less than high school|lt high school|< hs|< hs grad|less hs|lt hs|hs drop out|middle school|"
    "初中 < some high school < = secondary|secondary school|high school|high school graduate|"
    "high school grad|hs|hs grad|高中|中专 < some college < associate|junior college|大专|专科 < "
    "tertiary|college|university|univ|college graduate|college grad|bachelor*|本科|大学 < "
    "master*|graduate|grad|graduate school|postgraduate|advanced|硕士|研究生 < "
    "doctorate|doctoral|phd|博士",
)

# Before or after a number, these make it a step and not a name.
STEPS = (
    "stage|grade|level|class|phase|tier|score|star|stars|st|nd|rd|th|t|g|q|quartile|quintile|"
    "tertile|stadium|grad|stufe|stade|niveau|estadio|grado|nivel|grau|stadio|стадия|степень|期|级|"
    "級|度|星|分"
)
# These leave a step where it is: "bachelor's degree or higher".
ENDINGS = (
    "or higher|or above|or lower|or below|or less|and above|s degree|degree|diploma|及以上|及以下"
)
TO = "to|and|or|bis|à|a|至|到"
ZERO = "none|never|no|zero|nie|keine|jamais|aucun|nunca|ninguno|无|没有|从不"
BELOW = (
    "<|≤|lt|under|less|fewer|below|up to|unter|bis zu|moins|menos|meno|minder|менее|до|以下|以内|"
    "不足|少于|低于|小于|不到|未満"
)
ABOVE = (
    ">|≥|+|over|more|above|older|plus|über|mehr|más|mais|più|meer|более|以上|超过|高于|大于|多于"
)


def words_of(text: str) -> str:
    """Folded, with one space between words and no other mark."""
    return " ".join(_WORD.findall(fold_label(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))))


@cache
def scale_of(steps: str) -> Scale:
    """A scale with no marked middle is measured from beyond its end."""
    parts = steps.split(" < ")
    middle = next((at for at, part in enumerate(parts) if part.startswith("=")), len(parts))
    return {
        words_of(word) + "*" * word.endswith("*"): at - middle
        for at, part in enumerate(parts)
        for word in part.lstrip("= ").split("|")
        if word
    }


def found_in(text: str, words: str) -> str:
    """The longest of these words or phrases in the text."""
    within = filter(text.__contains__, scale_of(words))
    return max((word for word in within if f" {word} " in f" {text} "), key=len, default="")
