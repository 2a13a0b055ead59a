import io
from dataclasses import asdict

import pytest
from tables.table_files import notes, read, values, zipped

from logreg.errors import DataError
from logreg.tables import ENCODINGS, ReadOptions, limits, read_pasted, read_table
from logreg.tables.formats import parsing

PLAIN = {"age": [45, 47, 61], "plan": ["basic", "plus", "basic"], "left": ["no", "yes", "yes"]}
HEAD = "age,plan,left\n"
BODY = "45,basic,no\n47,plus,yes\n61,basic,yes\n"
TEXT = HEAD + BODY


def content(table):
    return {column: values(table, column) for column in table.columns}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (TEXT, [2, 3, 4]),
        (TEXT.rstrip(), [2, 3, 4]),
        ("\ufeff" + TEXT, [2, 3, 4]),
        (TEXT + "\x1a", [2, 3, 4]),
        *[(TEXT.replace("\n", end), [2, 3, 4]) for end in ("\r\n", "\r", ",\n", ",,,\n")],
        *[(TEXT.replace(",", gap), [2, 3, 4]) for gap in (";", "\t", "|", ", ", " ", "   ")],
        ("sep=:\n" + TEXT.replace(",", ":"), [3, 4, 5]),
        (HEAD + BODY.replace("\n", ",\n"), [2, 3, 4]),
        ("age,plan,left,\n" + BODY, [2, 3, 4]),
        (" age , plan,left \n" + BODY, [2, 3, 4]),
        ('"age", "plan", "left"\n45, "basic", no\n47, "plus", yes\n61, "basic", yes', [2, 3, 4]),
        ("Customers; all, by age\n\n" + TEXT, [4, 5, 6]),
        ("Customers,,\n,,\n" + TEXT, [4, 5, 6]),
        ("Exported,2024-01-05\nRows,3\n" + TEXT, [4, 5, 6]),
        ("".join(f"Note {i}: see, above\n" for i in range(40)) + TEXT, [42, 43, 44]),
        ("Person,Account,\n" + TEXT, [3, 4, 5]),
        (HEAD + "(years),,\n" + BODY, [3, 4, 5]),
        (HEAD + "\n45,basic,no\n,,\n  \n47,plus,yes\n61,basic,yes\n\n\n", [3, 6, 7]),
        (HEAD + "45,basic,no\n" + HEAD + "47,plus,yes\n# checked\n61,basic,yes\n", [2, 4, 6]),
        (TEXT + "153,,\n", [2, 3, 4]),
        (HEAD + "45,basic,no\n\n" + HEAD.upper() + "47,plus,yes\n61,basic,yes\n", [2, 5, 6]),
        (TEXT + "\ufeff" + HEAD + "\u200b\n", [2, 3, 4]),
        (TEXT + "Total,,\n", [2, 3, 4]),
        (TEXT + "153,Total,\n51,Average,\n", [2, 3, 4]),
        (TEXT + "\nSource: the billing system\nPage 1 of 1\n", [2, 3, 4]),
        ("".join(f",{line}\n" for line in TEXT.splitlines()), [2, 3, 4]),
    ],
)
def test_layouts_give_the_same_table_with_the_files_row_numbers(text, rows):
    table = read(text)
    assert content(table) == PLAIN
    assert table.row_numbers.tolist() == rows


def test_a_clean_file_has_an_empty_receipt():
    table = read(TEXT)
    assert table.notes == ()
    assert table.options == ReadOptions()
    assert table.found == ReadOptions(encoding="utf-8", header_row=1, decimal=".")


def test_the_receipt_names_rows_and_quotes_data_only_in_its_detail():
    rows = "".join(f"{age},{plan},no\n" for age in range(20, 30) for plan in ("Secret", "other"))
    table = read(f"Secret title\n\n{HEAD}{rows}secret age,SECRET,no\n\nSecret footer\n")
    assert [note.kind for note in table.notes] == [
        *("skipped_rows", "skipped_rows", "unreadable", "merged_labels")
    ]
    assert all("secret" not in note.message.lower() for note in table.notes)
    assert all("secret" in note.detail.lower() for note in table.notes)
    for note, place in zip(table.notes, ("rows 1 and 2", "row 26", "row 24"), strict=False):
        assert place in note.message


def test_subtotals_and_a_second_table_are_skipped():
    text = "shop,plan,x,y\na,p,1,2\na,q,3,4\nSubtotal,,4,6\nb,p,5,6\nb,q,7,8\nTotal,,16,20\n"
    assert values(read(text), "x") == [1, 3, 5, 7]
    assert values(read("x,y\n1,2\n3,4\n\nmean,sd\n2,3\n"), "x") == [1, 3]


@pytest.mark.parametrize("last", ["total,9", "average,9", "Max,9", "rare,", ",9"])
def test_a_last_row_that_only_resembles_a_total_stays(last):
    assert len(read("kind,x\n" + "partial,1\nnone,2\n" * 5 + last)) == 11


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("plan,left\nbasic,no", {"plan": ["basic"], "left": ["no"]}),
        ("Title\nage;income\n45;1,5", {"age": [45], "income": [1.5]}),
        ("x\n1,5\n2,25", {"x": [1.5, 2.25]}),
        ("x\n1\n\n3\n\n", {"x": [1, None, 3]}),
        ("city\nNew York\nRome, Italy\nOslo", {"city": ["New York", "Rome, Italy", "Oslo"]}),
        ("smoker\nsmoker\nnot\nsmoker\nsmoker", {"smoker": ["smoker", "not", "smoker", "smoker"]}),
        ("tags,y\na;b,1\nc;d,0", {"tags": ["a;b", "c;d"], "y": [1, 0]}),
        ("a,b\nx,p\ny,q\nx,q", {"a": ["x", "y", "x"], "b": ["p", "q", "q"]}),
        ("2019,2020\n5,6\n7,3", {"2019": [5, 7], "2020": [6, 3]}),
        ("9,x\n3,y\n5,x", {"Column 1": [9, 3, 5], "Column 2": ["x", "y", "x"]}),
        ("0,1,2,y\n5,4,3,a\n2,2,1,a", {"0": [5, 2], "1": [4, 2], "2": [3, 1], "y": ["a", "a"]}),
        ("Sales, by month\nx,y\n1,2\n3,4", {"x": [1, 3], "y": [2, 4]}),
        ("Exported,2024-01-05\nx,y\n1,2\n3,4", {"x": [1, 3], "y": [2, 4]}),
        (",x\n0,5\n1,7", {"Column 1": [0, 1], "x": [5, 7]}),
        ("x,y\nr,1,2\ns,1,3\nt,2,3", {"Column 1": [*"rst"], "x": [1, 1, 2], "y": [2, 3, 3]}),
        ('a,b\n1,5" nail\n2,"say ""hi"", Jo"', {"a": [1, 2], "b": ['5" nail', 'say "hi", Jo']}),
    ],
)
def test_small_and_unusual_tables(text, expected):
    assert content(read(text)) == expected


def test_a_quoted_line_break_is_one_row():
    table = read('"first\nname",x\n"a\n\nb",1\nc,2\n')
    assert content(table) == {"first name": ["a\n\nb", "c"], "x": [1, 2]}
    assert table.row_numbers.tolist() == [2, 3]


def test_repeated_names_are_numbered_around_those_in_use():
    table = read("a, a,a (2),\n1,2,3,4\n")
    assert table.columns == ("a", "a (3)", "a (2)", "Column 4")
    assert table.header == ("a", " a", "a (2)", "")


def test_the_header_row_can_be_chosen():
    assert read(TEXT, header_row=2).columns == ("45", "basic", "no")
    assert values(read(TEXT, header_row=0), "Column 3") == ["left", "no", "yes", "yes"]
    assert content(read("a;b\n" * 400 + TEXT, header_row=401)) == PLAIN
    with pytest.raises(DataError, match="Row 9 is empty"):
        read(TEXT, header_row=9)


@pytest.mark.parametrize(
    ("codec", "words"),
    [
        ("cp1252", ["Größe", "Düsseldorf", "München", "Köln"]),
        ("gbk", ["城市", "北京分公司", "上海分公司", "广州分公司"]),
        ("cp932", ["都市", "東京の支店", "大阪の支店", "さいたま"]),
        ("cp1251", ["Город", "Москва", "Новосибирск", "Екатеринбург"]),
        *[(codec, ["âge", "北京", "Köln", "Москва"]) for codec in ("utf-16", "utf-16-le", "utf-8")],
    ],
)
def test_encodings_are_found_even_after_a_long_ascii_start(codec, words):
    cities = ["plain"] * 4000 + words[1:] * 10
    text = f"x,{words[0]}\n" + "".join(f"1,{city}\n" for city in cities)
    table = read_table(text.encode(codec))
    assert values(table, words[0]) == cities
    assert len(notes(table, "encoding")) == (codec != "utf-8")


def test_the_encoding_can_be_chosen_and_is_strict():
    data = "x,city\n1,a\n2,Łódź\n".encode("cp1250")
    name = "Central European (Windows-1250)"
    for encoding in (name, ENCODINGS[name]):
        assert values(read_table(data, encoding=encoding), "city") == ["a", "Łódź"]
    with pytest.raises(DataError, match="Line 3 is not valid"):
        read_table(data, encoding="utf-8")
    with pytest.raises(DataError, match="not a known text encoding"):
        read_table(data, encoding="klingon")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (HEAD, "no rows"),
        (HEAD + ",,\n\n", "no rows"),
        (HEAD + "1,a,no\n2,b,no,extra\n" + BODY, "Line 3 has 4 values"),
        (HEAD + '1,"a\nb",no\n2,b\n' + BODY, "Line 4 has 2 values"),
        (TEXT + "62,bas", "Line 5 .* cut off"),
        (TEXT + '1,a,"no\n' + BODY, "quote .* line 5"),
        (TEXT + '1,a,"no', "quote .* line 5"),
        (TEXT + '1,"a,no\n' + BODY + '2,"b",no\n', "quote .* line 5"),
        ('"' + TEXT, "quote .* line 1"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"\x1c" + bytes(7) + b"ENCRYPTEDSAV\x15" + bytes(15), "password"),
        (bytes(range(256)) * 9, "not a table"),
        ('[{"a": 1}]', "JSON"),
        ("<html><table>", "web page"),
        (zipped({"a.csv": TEXT}), "zip archive"),
    ],
    ids=lambda value: repr(value)[-25:],
)
def test_refusals_name_the_cause(data, words):
    with pytest.raises(DataError, match=words):
        read_table(data.encode() if isinstance(data, str) else data)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(DataError, match="limit"):
        read(TEXT)


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "wrong extension.xlsx"
    path.write_text(TEXT)
    with path.open("rb") as binary, path.open() as text:
        for source in (path, str(path), binary, binary, text):
            table = read_table(source)
            assert (table.name, content(table)) == (path.name, PLAIN)
    assert read_table(io.BytesIO(TEXT.encode()), name="C:\\data\\a.csv").name == "a.csv"
    assert read_table(TEXT.encode(), name="d\udce9.csv").name == "d?.csv"
    assert content(read_pasted(TEXT.replace(",", "\t"))) == PLAIN
    with pytest.raises(DataError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(DataError, match="no file"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_file_of_many_blocks(quote):
    count = 160_000
    lines = [
        f"{i},25;{quote}customer-{i}{quote};{'abc'[i % 3]};1.{i % 900 + 100}" for i in range(count)
    ]
    lines[-5] = "oops;x;A;NA"
    table = read("x;id;plan;sum\n" + "\n".join(lines))
    assert list(table.kinds.values()) == ["number", "text", "category", "number"]
    assert values(table, "x") == [None if i == count - 5 else i + 0.25 for i in range(count)]
    assert table.numbers("sum")[:2].tolist() == [1100, 1101]
    assert table.labels("plan").levels == ("a", "b", "c")
    assert len(table.labels("id").levels) == count
    assert f"row {count - 3}" in notes(table, "unreadable")[0].message
    assert table.cells("x")[-1].as_py() == f"{count - 1},25"


@pytest.mark.parametrize(
    ("encoding", "cells"),
    [
        ("gbk", ["是", "否"]),
        ("gbk", ["男", "女"]),
        ("cp932", ["はい", "いいえ"]),
        ("cp949", ["예", "아니오"]),
        ("cp1251", ["да", "нет"]),
        ("cp1252", ["£12.50", "£7.00"]),
    ],
)
def test_a_legacy_file_whose_only_accents_repeat_down_one_column(encoding, cells):
    column = cells * 60
    text = "age,answer\n" + "".join(f"{row},{cell}\n" for row, cell in enumerate(column))
    assert read_table(text.encode(encoding)).cells("answer").to_pylist() == column


def test_an_encoding_guessed_from_a_few_words_is_asked_about():
    data = "x,city\n1,Plzeň\n2,Brno\n3,Třebíč\n".encode("cp1250")
    (question,) = read_table(data).questions
    (answer,) = [answer for answer in question.answers if "Plzeň, Třebíč" in answer.label]
    table = read_table(data, **asdict(answer.options))
    assert (values(table, "city"), table.questions) == (["Plzeň", "Brno", "Třebíč"], ())


@pytest.mark.parametrize(
    ("codec", "words"),
    [("utf-8", "Köln"), ("utf-16", "Köln"), ("cp1252", "Köln Süd Größe München Gießen Bär")],
)
def test_a_sure_encoding_is_not_asked_about(codec, words):
    text = "x,city\n" + "".join(f"{n},{word}\n" for n, word in enumerate(words.split()))
    assert read_table(text.encode(codec)).questions == ()


def test_the_row_limit_counts_rows_and_not_lines(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    row = '1,"Jo\nFlat 2\nHigh St\nLeeds"\n'
    assert len(read("n,address\n" + row * 9)) == 9
    with pytest.raises(DataError, match="limit of 10 rows"):
        read("n,address\n" + row * 11)


def test_quoted_line_breaks_are_alike_wherever_a_block_ends(monkeypatch):
    monkeypatch.setattr(parsing, "_BLOCK", 101)
    monkeypatch.setattr(parsing, "_PART", 101)
    table = read("n,ward\r\n" + '1,"North\r\nwing"\r\n2,South\r\n' * 200)
    assert values(table, "ward") == ["North\nwing", "South"] * 200


def test_a_web_page_saved_as_xls():
    rows = "".join(f"<tr><td>{line.replace(',', '<td>')}" for line in BODY.splitlines())
    page = (
        "<html><head><style>td {}</style></head><body><table><tr><td>"
        "<table><tr><td>Menu</table></table><table><tr><th colspan=3>Customers</th></tr>"
        f"<tr><th>age<th>plan<th> left </tr>{rows}</table>"
    )
    assert content(read(page)) == PLAIN


def test_the_cells_of_a_web_page_stay_as_written():
    page = (
        "<table><tr><th>shop<th>zip<th>note<tr><td rowspan=2>Köln &amp; Süd<td>02134<td>a<br>b"
        "<tr><td>1,5<td><b>c</b>&nbsp;</table>"
    )
    table = read(page)
    assert [table.cells(name).to_pylist() for name in table.columns] == [
        *(["Köln & Süd"] * 2, ["02134", "1,5"], ["a b", "c"])
    ]


def test_a_web_page_with_rows_in_a_form_and_paragraphs_in_a_cell():
    page = (
        "<table><tr><th>x<th>codes<th>y</tr><tfoot><tr><td>5<td>e<td>0</tr></tfoot>"
        "<form><tr><td>1<td>a<p>1</p><p>2</p><td>0</tr></form><tr><td>3<td>c<td>1</tr></table>"
    )
    assert content(read(page)) == {"x": [1, 3, 5], "codes": ["a 1 2", "c", "e"], "y": [0, 1, 0]}


def test_a_name_that_starts_with_a_tilde_is_a_file_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~$doses.csv").write_text("dose,cured\n1,no\n2,yes\n")
    assert read_table("~$doses.csv").name == "~$doses.csv"
    with pytest.raises(DataError, match="There is no file"):
        read_table("~$absent.csv")


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ([1], {}, "from_frame"),
        (b"a", {"sep": ","}, "no option sep"),
        (b"a", {"header_row": "1"}, "row number"),
    ],
)
def test_a_wrong_argument_is_refused_with_its_cause(source, options, cause):
    with pytest.raises(DataError, match=cause):
        read_table(source, **options)
