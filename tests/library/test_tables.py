"""Reading a file: the right table, or a message that names the cause."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from lessons_lib import read_table
from lessons_lib.tables import cells

CLEAN = 'área,price,town\n52.5,1200,Köln\n-0.25,,"Bath, UK"\n7,31000.5,\n'
TABLE = pd.DataFrame(
    {
        "área": [52.5, -0.25, 7],
        "price": [1200, np.nan, 31000.5],
        "town": pd.Series(["Köln", "Bath, UK", np.nan], dtype=object),
    }
)


@pytest.fixture
def read(tmp_path):
    def read(text, columns=None, encoding="utf-8"):
        path = tmp_path / "data.csv"
        path.write_bytes(text.encode(encoding))
        return read_table(path, columns)

    return read


SAME = {
    "clean": CLEAN,
    "a title": "House prices\n" + CLEAN,
    "titles from a spreadsheet": 'House prices,,\n,"Bath, 2024",\n,,\n' + CLEAN,
    "a comma title": "UK, 2024\nárea;price;town\n52,5;1200;Köln\n-0,25;;Bath, UK\n7;31000,5;",
    "semicolons": "área;price;town\n52.5;1200;Köln\n-0.25;;Bath, UK\n7;31000.5;\n",
    "tabs": "área\tprice\ttown\n52.5\t1200\tKöln\n-0.25\t\tBath, UK\n7\t31000.5\t\n",
    "bars": "área|price|town\n52.5|1200|Köln\n-0.25||Bath, UK\n7|31000.5|\n",
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "spaces": ' área , price , town \n 52.5 , 1200 , Köln \n-0.25,  , "Bath, UK" \n7, 31000.5 , \n',
    "empty rows": "\n,,\n" + CLEAN.replace("\n", "\n\n , ,\n"),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "trailing commas below the header": CLEAN.replace("\n", ",\n").replace("town,", "town"),
    "accent as two characters": CLEAN.replace("á", "a\u0301"),
    "decimal commas": "área;price;town\n52,5;1.200;Köln\n-0,25;;Bath, UK\n7;31.000,5;\n",
    "quoted decimal commas": CLEAN.replace("52.5", '"52,5"').replace("-0.25", '"-0,25"'),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("31000.5", '"31,000.5"'),
    "thousands spaces": CLEAN.replace("1200", "1\u202f200").replace("31000", "31 000"),
    "minus sign and exponent": CLEAN.replace("-0.25", "−2.5E-01"),
    "words for missing": CLEAN.replace(",,", ",n/a,").replace(",\n", ",NA\n"),
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_gives_the_same_table(read, form):
    pd.testing.assert_frame_equal(read(SAME[form]), TABLE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n1.234,1\n2.500,2\n", [1.234, 2.5]),
        ("a;b\n1.234;0.5\n2.500;2\n", [1.234, 2.5]),
        ("a;b\n1.234;0,5\n2.500;2\n", [1234, 2500]),
        ("a;b\n1,234;0,5\n2,500;2\n", [1.234, 2.5]),
        ('a,b\n"1,234",0.5\n"2,500",2\n', [1234, 2500]),
        ("a;b\n1,234;1\n0,500;2\n", [1.234, 0.5]),
        ("a;b\n1,2340;1\n2,500;2\n", [1.234, 2.5]),
        ("a;b\n1.234;1\n2.500.000;2\n", [1234, 2_500_000]),
        ("a;b, in m\n1,5;2,5\n3,5;4,5\n", [1.5, 3.5]),
        ("a,b\n1,x;y;z\n2,u;v;w\n", [1, 2]),
        ("a\n1\n2\n", [1, 2]),
    ],
)
def test_the_file_settles_what_its_marks_mean(read, text, expected):
    assert list(read(text)["a"]) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n1.234;1\n2.500;2\n", "row 2 .* '1.234'.* thousands"),
        ("a\tb\n7\t1\n1,234\t2\n", "row 3 .* '1,234'.* thousands"),
        ('a,b\n"1,234",1\n5,2\n', "row 2 .* '1,234'.* thousands"),
        ('a,b\n1.234,"1,2"\n5,"3,4"\n', "row 2 .* '1.234'.* thousands"),
        ("a;b;c\n1.234;0,5;0.5\n2;2;2\n", "row 2 .* '1.234'.* thousands"),
        ("a;b\n1.5;1\n2,5;2\n3.5;3\n", "row 3 .* '2,5'.* other decimal mark"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "no name for column 3 .* decimal comma"),
        ("a,b\n1,2\n\n3,oops\n5,6\n", "row 4 .* 'b' holds 'oops', which is not a number"),
        ('a,b\n"x\ny",2\nz,oops\nw,3\n', "row 4 .* 'oops'"),
        ("a,b\n1,2\n3,inf\n5,1e999\n7,8\n", r"row 3 .* 'inf'.*\(2 such"),
        ("House prices\n1,2\n3,4\n", "Line 1 .* title"),
        ("a\n1,5\n2,5\n", "Line 1 .* decimal comma"),
        ("House prices,2024,\na,b,c\n1,2,3\n", "Line 1 .* title"),
        ("House prices\na,b\n1,2\n3,4\n5\n", "Line 1 .* title"),
        ("Prices, by town, 2024\na,b\n1,2\n3,4\n", "line 1 is a title"),
        ("1.5,2,x\n3,4,y\n", "header seems to be missing"),
        ("1,5;2\n3,5;4\n", "header seems to be missing"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 cell"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 cell"),
        ("a,b\n1,2,3\n4,5,6\n", "no name for column 3"),
        ("a,b, a\n1,2,3\n", "names 2 columns 'a'"),
        ("a,b\n1,2\na,b\n3,4\n", "Line 3 repeats line 1"),
        ("who,b\nAnn,2\nBo,3\nTotal,5\n", "Line 4 begins 'Total'"),
        ('a,b\n1,"x\n2,y\n3,z\n', "Line 2 has a quotation mark"),
        ("a b\n1 200\n2 300\n", "separated by spaces"),
        ("a,b\n", "a line for each example"),
        ("", "a line of column names"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_with_the_mend(read, encoding):
    with pytest.raises(ValueError, match='save it as "CSV UTF-8"'):
        read(CLEAN if encoding == "cp1252" else "a,b\n1,2\n", encoding=encoding)


def test_a_missing_file_says_where_it_was_looked_for(tmp_path):
    with pytest.raises(ValueError, match="Cannot open .*absent.csv.* beside the notebook"):
        read_table(tmp_path / "absent.csv")


def test_a_title_keeps_the_line_numbers_and_a_short_header_is_no_title(read):
    with pytest.raises(ValueError, match="row 5 .* 'oops'"):
        read("Prices\n\na,b\n1,2\n3,oops\n5,6\n")
    assert list(read(",a\nAnn,x\nBo,y\n")) == ["row label", "a"]


def test_only_the_chosen_columns_need_to_be_sound(read):
    text = "a,ticket,b\n1,17,2\n3,PC 9,4\n5,18,6\n"
    assert read(text, ["b", " a"]).to_dict("list") == {"b": [2, 4, 6], "a": [1, 3, 5]}
    with pytest.raises(ValueError, match="no column 'B'. The columns are 'a', 'ticket', 'b'"):
        read(text, ["B"])


def test_floats_and_row_labels_survive_a_trip_through_pandas(read):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(50, 2)) * 10.0 ** rng.integers(-30, 30, (50, 2))
    table = read(pd.DataFrame(values, columns=["a", "b"]).to_csv())
    assert list(table) == ["row label", "a", "b"]
    assert np.array_equal(table[["a", "b"]], values)


@pytest.mark.parametrize("unit", ["bytes", "cells", "columns"])
def test_too_large_a_file_is_refused(read, monkeypatch, unit):
    monkeypatch.setattr(cells, f"MAX_{unit.upper()}", 2)
    with pytest.raises(ValueError, match=rf"has \d+ {unit}, and the limit is 2"):
        read(CLEAN)


def test_importing_the_library_does_not_import_pandas():
    code = "import sys, lessons_lib.tables.examples; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
