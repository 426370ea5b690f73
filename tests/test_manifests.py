"""Lists are read for certain or refused, and are written back in their own bytes."""

import csv
import io
import json
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.corpus.manifest import read_manifest
from harness.support.errors import VoicesError
from harness.support.files import read_text


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "list"

    def listed(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_manifest(path)

    return listed


@pytest.mark.parametrize("form", ["{}", "file\ttext\r\na.wav\t{}\r\n"])
@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        *((text, "cp1252", "Windows-1252") for text in ("I don’t", "£5", "It’s 20°C.", "café")),
        *((text, "euc_jp", "EUC-JP") for text in ("はい", "こんにちは。", "東京", "テスト")),
    ],
)
def test_another_encoding_is_refused_by_name(tmp_path, form, text, encoding, name):
    (tmp_path / "a.txt").write_bytes(form.format(text).encode(encoding))
    with pytest.raises(VoicesError, match=f"{name}.*save it as UTF-8"):
        read_text(tmp_path / "a.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize("text", ["はい", "ありがとう", "了解。", "髙橋です①", "ｱﾘｶﾞﾄｳ、", "yes"])
def test_short_files_in_the_documented_encodings(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "cp932"),
        (BOM_UTF8, "utf-8"),
        (BOM_UTF16_BE, "utf-16-be"),
        (BOM_UTF16_LE, "utf-16-le"),
    ],
)
@pytest.mark.parametrize("header", ["", "台本\r\nfile|voice|lang|text\r\n"])
def test_a_list_is_written_back_byte_for_byte(listed, mark, encoding, header):
    def encoded(text):  # Windows writes IBM's code for this kanji, and Python writes NEC's
        return text.encode(encoding).replace("髙".encode("cp932"), b"\xfb\xfc")

    first, second = (f"{name}.wav|mei|JP|髙橋です。\r\n" for name in "ab")
    manifest = listed(mark + encoded(header + first + second))
    assert manifest.listing(manifest.rows) == manifest.path.read_bytes()
    moved = manifest.with_file(manifest.rows[1], "音.wav")
    assert manifest.listing([moved]) == mark + encoded(header + second.replace("b.", "音."))


@pytest.mark.parametrize(
    "rows",
    [
        "a.wav|mei|JP|はい\nb.wav|mei|JP|右|左\n",
        "a|Yes.|Yes.\nb|Left|right|Left|right\n",
        "a|Yes.\nb|Left|right\n",
        "file,text,note\na.wav,Yes.,\nb.wav,Yes, please.,\n",
        '{"file": "a", "text": "Yes."}\n{"file": "b", "text": ["Yes", "please"]}\n',
        '{"file": "a", "text": "Yes."}\n{"file": "b", "text": "Yes.", "text": "No."}\n',
    ],
)
def test_a_text_that_would_be_cut_short_is_that_rows_error(listed, rows):
    assert [bool(row.problem) for row in listed(rows).rows] == [False, True]


@pytest.mark.parametrize("start", ["a.wav|mei|EN|", "a|"])
def test_a_cell_of_two_lines_in_a_list_with_bars_is_an_error(listed, start):
    rows = listed(f'{start}"Yes,\nplease."\n{start}"Stop, he said.\n{start}Now."\n').rows
    assert [bool(row.problem) for row in rows] == [True, True, False, False]


def test_a_preprocessed_esd_list_is_still_read(listed):
    (row,) = listed("a.wav|mei|JP|はい|_ h a i _|0 1 1 0 0|1 2 1 1\n").rows
    assert (row.fields["text"], row.problem) == ("はい", None)


@pytest.mark.parametrize(
    "content",
    [
        "source,file,text\n../a.wav,{},see ../a.wav\n",
        'source;file;text\n"../a.wav";"{}";"a;b"\n',
        '{{"source": "../a.wav", "n": 1.10, "more": {{"file": 1}}, "file": "{}", "text": "a"}}\n',
    ],
)
def test_only_the_file_cell_is_rewritten(listed, content):
    manifest = listed(content.format("../a.wav"))
    moved = manifest.with_file(manifest.rows[0], "moved/a.wav")
    assert manifest.listing([moved]).decode() == content.format("moved/a.wav")


cells = st.text('=+-@ ",;\ta1', max_size=5)


@given(st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=3), st.sampled_from(",;\t"))
def test_no_cell_of_a_written_list_is_a_formula_and_it_reads_back(listed, rows, separator):
    def is_formula(cell):
        return cell.startswith(tuple("=+-@")) and not cell[1:].replace(",", "", 1).isdigit()

    rows = [("file", "text", "note"), ("-a.wav", "=1+1", "@a"), *rows]
    csv.writer(buffer := io.StringIO(), delimiter=separator).writerows(rows)
    manifest = listed(buffer.getvalue())
    written = manifest.listing(manifest.rows).decode()
    read_by_a_spreadsheet = csv.reader(io.StringIO(written), delimiter=separator)
    assert not [cell for row in read_by_a_spreadsheet for cell in row if is_formula(cell)]
    assert [row.fields for row in listed(written).rows] == [row.fields for row in manifest.rows]


def test_numbers_and_json_are_not_taken_for_formulas(listed):
    for content in ("file,text,lufs\na,b,-23.5\n", json.dumps({"file": "a", "text": "=b"}) + "\n"):
        manifest = listed(content)
        assert manifest.listing(manifest.rows).decode() == content
