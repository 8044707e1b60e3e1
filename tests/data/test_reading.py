import gzip
import io
import zipfile

import numpy as np
import openpyxl
import polars as pl
import pytest
from scipy import sparse

from neuronlab import InputError, read_table


def read(text, /, **options):
    return read_table(io.BytesIO(text if isinstance(text, bytes) else text.encode()), **options)


def test_gaps_are_filled_and_the_notice_says_all():
    table = read("a,b,c,d,t\n1,x,,A1,no\n?,y,,B2,yes\n5,NA,,C3, no\n0,x,,D4,\n3,x,,E5,no\n")
    assert table.X.tolist() == [[1, 1, 0], [3, 0, 1], [5, 2 / 3, 1 / 3], [3, 1, 0]]
    for said in (
        "4 rows, 3 inputs",
        "no target: line 5",
        'encoded: "b"',
        'identifiers: "d"',
        'empty: "c"',
        "Filled 2",
        'one class: "no"',
    ):
        assert said in table.summary()


def test_columns_go_by_name_in_any_case_or_by_position():
    table = read('Été,"a,b",c,d\n1,2,3,4\n5,6,7,8\n', target="ÉTÉ", ignore=["a,b", 4])
    assert (table.inputs, table.targets) == (["c"], ["Été"])
    assert read("a,b,c\n1,2,3\n4,5,6\n", ignore="c").targets == ["b"]


@pytest.mark.parametrize("low", [0, -1])
def test_several_targets_are_one_hot_classes_or_numbers(low):
    text = f"x,cat,dog\n1,1,{low}\n2,{low},1\n3,1,{low}\n"
    assert read(text, target="cat,dog").y.tolist() == ["cat", "dog", "cat"]
    assert read(text, target="cat,dog", task="regression").y.tolist() == [
        [1, low],
        [low, 1],
        [1, low],
    ]


@pytest.mark.parametrize(
    ("text", "options", "X"),
    [
        ("1,5;2,25\n3,5;4\n", {}, [1.5, 3.5]),
        ("a;t\n1,234;0\n2,500;1\n", {}, [1.234, 2.5]),
        ("a;t\n1.234;0\n2.500;1\n", {}, [1.234, 2.5]),
        ('a,t\n"1,234",0.5\n7,1.5\n', {}, [1234, 7]),
        ('a,t\n"1,234",0\n7,1\n', {"decimal": ","}, [1.234, 7]),
        ("a;t\n1.234;0,5\n7;1\n", {"decimal": ","}, [1234, 7]),
        ("a;t\n12,3 %;0\n−2 €;1\n(4);1\n.28;0\n", {}, [0.123, -2, -4, 0.28]),
        ("  -7.7e-01   1.0e+00\n   1.5e-01  -1.0e+00\n", {}, [-0.77, 0.15]),
        ("d,t\n01/02/1970,0\n02/02/1970,1\n", {"dates": "day-first"}, [31, 32]),
        ("d,t\n01/02/1970,0\n02/02/1970,1\n", {"dates": "month-first"}, [1, 32]),
        ("d,t\n1970-02,0\nmars 1970,1\n02/01/1970 06:00,1\n13/01/1970,0\n", {}, [31, 59, 1.25, 12]),
        ("0,1,2\n0.5,1.5,1\n2.5,0.1,0\n", {"ignore": 2}, [0.5, 2.5]),
        ("0,1,2\n1,1,1\n2,0,0\n", {"ignore": 2}, [0, 1, 2]),
        ("pays,2019,2020\nA,1,5\nB,2,7\nC,3,1\nD,4,4\n", {}, [1, 2, 3, 4]),
        ("7,8\n1,0\n2,1\n", {"header": True}, [1, 2]),
    ],
)
def test_the_one_input_column(text, options, X):
    assert read(text, **options).X.ravel().tolist() == X


def test_tables_of_words_with_and_without_a_header():
    rows = "sun,hot,no\nrain,mild,yes\nsun,mild,yes\nrain,hot,no\n"
    assert read("sky,heat,play\n" + rows).X.tolist() == read(rows).X.tolist()
    assert read("doors,t\n" + "2,a\n4,b\nmore,a\n" * 5).inputs == [
        "doors=2",
        "doors=4",
        "doors=more",
    ]
    assert read("zip,t\n75,a\n2A,b\n75,b\n", text="zip").inputs == ["zip=2A", "zip=75"]


@pytest.mark.parametrize(("separator", "late"), [(",", "2.5"), (";", "2,5")])
def test_a_first_decimal_far_down(separator, late):
    text = ("a,t\n" + "1,0\n2,1\n" * 20_000).replace(",", separator) + f"{late}{separator}1\n"
    assert read(text).X[-1] == 2.5


LONG = "size,kind,t\n" + "10.5,a,0\n20.5,b,1\n" * 20_000


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Title\n\nsize,t\n1,0\n\n4O.5,1\n3,0\n", {}, 'line 6, column "size": "4O.5"'),
        ("size,t\n4O.5,a\n1,b\n3,a\n", {}, 'line 2, column "size": "4O.5"'),
        ("a,b,t\nabout,1,u\n2,3,v\n4,5,w\n", {}, 'line 2, column "a": "about"'),
        ("O.5,1\n2,0\n3,1\n", {}, 'line 1, column "x1": "O.5"'),
        ('a,b,t\n1,"two\nlines",0\n2,x,1\ninf,x,0\n', {}, 'line 5, column "a": "inf"'),
        ("a,t\n1,0.5\n2,l.5\n3,2.5\n", {}, 'line 3, column "t": "l.5"'),
        (LONG + "4O.5,a,1\n", {}, 'line 40,002, column "size"'),
        (LONG + "1,a\n" + "1,a,0\n", {}, "line 40,002: the row has 2 cells, where 3"),
        (LONG + "1,a,0,7\n", {}, "line 40,002: the row has 4 cells, where 3"),
        ("a;b;t;\n1;2;0;\n1;0;\n3;4;1;\n", {}, "line 3: the row has 2 cells, where 3"),
        ("a,t\n1,5,0\n1,25,1\n", {}, "ragged|cells, where 2"),
        ('a,t\n1,x\n2,"y\n3,x\n4,y\n5,x\n', {}, "line 3: a quotation mark"),
        ('a,t\n"1,234",0\n7,1\n', {}, "line 2.*ambiguous.*--decimal"),
        ("d,t\n01/01/2024,0\n01/02/2024,1\n", {}, 'line 3, column "d".*"01/02/2024" is ambiguous'),
        (
            "d,t\n2024-01-01,0\n2024-02-30,1\n2024-03-01,1\n",
            {},
            'line 3.*"2024-02-30" is not a date',
        ),
        ("height,t\n1,0\n2,1\n", {"target": "hieght"}, 'nearest is "height"'),
        ("1,0\n2,1\n", {"target": 3}, "positions go from 1 to 2"),
        ("a,t\n", {}, "no rows"),
        ("", {}, "no rows"),
        ("t\n1\n2\n", {}, "no column to learn from"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", {}, "not a table"),
        (b"PK\x03\x04 broken", {}, "damaged"),
        (b"PAR1 broken", {}, "damaged"),
        (gzip.compress(LONG.encode())[:-20], {}, "damaged"),
        ("1 1:0.5\n-1 1:2\n1 2:x\n", {}, 'line 3: "2:x"'),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_refusals_name_the_cause_and_the_place(text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_libsvm_stays_sparse():
    table = read("# note\n+1 1:0.5 4:-2 \n\n-1 qid:3 2:1e3 # why\n+1\n")
    assert sparse.issparse(table.X)
    assert table.X.toarray().tolist() == [[0.5, 0, 0, -2], [0, 1000, 0, 0], [0, 0, 0, 0]]
    assert (table.y.tolist(), table.lines.tolist()) == ([1, -1, 1], [2, 4, 5])


def far_corner():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(out)
    return out.getvalue()


def packed_workbook():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 70_000_000)
    return out.getvalue()


def tall_parquet():
    out = io.BytesIO()
    column = pl.repeat(True, 10_000_000, eager=True)
    pl.DataFrame({str(j): column for j in range(51)}).write_parquet(out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ("1," * 100_001 + "1\n") * 2, "100,000 columns"),
        (lambda: "1," * 10_000_000, "bytes in a line"),
        (
            lambda: "c,t\n" + "".join(f"c{i % 1001},{i % 2}\n" for i in range(5000)),
            "1001 categories",
        ),
        (lambda: "x,t\n" + "".join(f"{i},c{i}\n" for i in range(1001)), "limit is 1000 classes"),
        (lambda: "1 1:1\n0 99999999999:1\n", "10,000,000 as the largest index"),
        (lambda: gzip.compress(b"1.0000000000000000000000,0\n" * 3_000_000), "unpacks to more"),
        (packed_workbook, "unpacks to more"),
        (far_corner, "farthest cell"),
        (tall_parquet, "cells in memory"),
    ],
)
def test_limits(make, message):
    with pytest.raises(InputError, match=message):
        read(make())


def test_a_wide_table():
    X = np.random.default_rng(0).integers(100, size=(6, 20_000))
    assert np.array_equal(read("\n".join(",".join(map(str, row)) for row in X)).X, X[:, :-1])


def test_short_utf8_is_never_taken_for_windows_text():
    assert read_table(io.BytesIO("Δw1,t\n1,2\n3,4.5".encode())).inputs == ["Δw1"]
