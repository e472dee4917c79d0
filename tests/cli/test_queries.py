"""Each rule of the query language."""

import json

import pytest
from product import EXAMPLES, IOWORK, call, error, report, table, trace, values, write


def metadata(kind, name, value):
    return {"name": kind, "cat": "dftracer", "ph": "M", "args": {"name": name, "value": value}}


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    return trace(
        tmp_path_factory.mktemp("queries") / "t", metadata("FH", "/data/a.npz", "f1"),
        metadata("HH", "node7", "h1"), metadata("SH", "train", "s1"),
        call("start", 0, "dftracer", exec_hash="s1"),
        {**call("read", 5, ret=5, fhash="f1", hhash="h1", io={"direct": True}), "id": 1},
        call("Read.all", 50, "app", ret="7", step="5", note=None),
        call("write", "500", ret=-1.5, step=5, text='a"b'), call("100%", 0, "STDIO"),
        call("end", 0, "dftracer"))


@pytest.mark.parametrize("query, kept", [
    ("name == 'read'", "read"), ('name != "read"', "Read.all write 100%"),
    ("dur < 50", "read 100%"), ("dur <= 50", "read Read.all 100%"), ("dur > 50", "write"),
    ("dur >= 5e1", "Read.all write"), ("ret == -1.5", "write"), ("dur == 5.0", "read"),
    ("name < 'r'", "Read.all 100%"), ("name == 'READ'", ""), ("cat == 'posix'", "read write"),
    ("dur == 0 or dur == 5 and cat == 'app'", "100%"),
    ("(dur == 0 or dur == 5)\nAND NOT cat == 'STDIO'", "read"),
    ("not not dur == 5", "read"),
    ("name in ['read', 5, 'write']", "read write"), ("name in []", ""),
    ("name NOT IN ['read', 'write']", "Read.all 100%"),
    ("args.ret == 5", "read"), ("ret == 7", "Read.all"), ("id == 1", "read"),
    ("args.io.direct == TRUE", "read"), ("args.io.direct == 1", ""), ("io.direct == true", ""),
    ("step == 5", "Read.all write"), ("step == '5'", "Read.all write"),
    ("step != 6", "Read.all write"),
    ("step not in [6]", "Read.all write"), ("not step == 5", "read 100%"),
    ("note != 1", ""), ("note not in [1]", ""), ("missing !~ 'x'", ""),
    ("name like 'r_ad'", "read"), ("name like 'ead'", ""), ("name like '%.%'", "Read.all"),
    ("name ilike 'READ%'", "read Read.all"), ("name not like '%r%'", "Read.all 100%"),
    ("name ~ 'ead'", "read Read.all"), ("name ~ '^r'", "read"), ("name ~* '^r'", "read Read.all"),
    ("name !~ '^r'", "Read.all write 100%"), ("name !~* '^r'", "write 100%"),
    (r"name ~ '\d%'", "100%"), (r'text ~ "a\"b"', "write"), (r'text == "a\"b"', ""),
    ("dur ~ '5'", ""), ("'D.A' in name", "Read.all"), ("'ea' not in name", "write 100%"),
    ("r.fpath like '%.npz'", "read"), ("file == '/data/a.npz'", "read"),
    ("resolved.hostname == 'node7'", "read"), ("r.exec == 'train' and dur == 0", "100%"),
])
def test_rule(records, query, kept):
    assert set(values(report("--report", "-s", "name", "--query", query, records))) == set(
        kept.split())


def test_totals_hold_what_is_kept(records):
    assert table(report("--report", "--query", "dur < 100", records))["totals"] == [55000]


@pytest.mark.parametrize("query, caret, cause", [
    ("name = 'x'", 5, "expected one of =="), ("name == read", 8, "expected a quoted string"),
    ("name == 'x", 8, "expected a quoted string"), ("(dur > 1", 8, "or ')'"),
    ("dur > 1 dur", 8, "expected 'and' or 'or'"), ("name in ['a' 'b']", 13, "expected ','"),
    ("name ~ '('", 7, "bad regular expression"), ("and", 3, "expected one of"),
])
def test_errors_point_at_the_place(query, caret, cause):
    message = error("--query", query, *IOWORK)
    assert f"column {caret + 1}: " in message and cause in message
    assert message.endswith(f"\n  {query}\n  {' ' * caret}^\n")


def test_deep_nesting_is_refused():
    assert "nested over" in error("--query", "not " * 300 + "dur > 1", *IOWORK)


def test_other_formats_are_queried_by_their_keys(tmp_path):
    stacks = EXAMPLES / "folded" / "base.folded"
    assert values(report("--report", "--query", "parent == 'legacy_lookup' and symbol ~ 'spin'",
                         stacks)) == {"spin": 176352704}
    assert "unknown key 'dur'; choose from: symbol, parent" in error(
        "--report", "--query", "dur > 1", stacks)
    script = write(tmp_path / "s", "a 1/1 [002] 1.0: 5 cycles: 400 f (/a)\n"
                                   "b 1/1 [011] 1.0: 7 cycles: 400 g (/a)\n")
    assert values(report("--report", "--query", "cpu > 3 and comm == 'b'", script)) == {"a/g": 7}
    chrome = write(tmp_path / "c", '{"traceEvents": [{"ph":"X","name":"a","cat":"c","ts":0,"dur":2,'
                   '"args":{"n":1}}, {"ph":"X","name":"b","cat":"c","ts":5,"dur":2}]}')
    assert values(report("--report", "--query", "n == 1 and dur == 2", chrome)) == {"c/a": 2000}


@pytest.mark.parametrize("begin, end", ["BE", "be"])
@pytest.mark.parametrize("query, kept", [
    ("dur == 20.1", {"c/a": 20100}), ("dur < 20", {"c/b": 3000}), ("ts == 10", {"c/a": 20100}),
    ("args.early == 1 and args.late == 2", {"c/a": 20100}),
])
def test_a_paired_span_is_judged_whole(tmp_path, begin, end, query, kept):
    shared = {"name": "a", "cat": "c", "id": 1}
    path = write(tmp_path / "c", json.dumps({"traceEvents": [
        {**shared, "ph": begin, "ts": 10, "args": {"early": 1}},
        {**shared, "ph": end, "ts": 30.1, "args": {"late": 2}},
        {"name": "b", "cat": "c", "ph": "X", "ts": 40, "dur": 3}]}))
    assert values(report("--report", "--query", query, path)) == kept


def test_an_aggregate_is_judged_by_its_mean(tmp_path):
    path = trace(tmp_path / "t", *(
        {"name": name, "cat": "POSIX", "ph": "C", "ts": 0, "pid": 1, "tid": 1, "args": args}
        for name, args in [("read", {"dft_cnt": 4, "dur_sum": 60, "dur_min": 1, "dur_max": 50}),
                           ("write", {"dft_cnt": 10, "dur_sum": 90, "dur_min": 1, "dur_max": 50}),
                           ("open", {"dft_cnt": 2, "dur": 11})]))
    assert values(report("--report", "--query", "dur > 10", path)) == {
        "POSIX/read": 60000, "POSIX/open": 22000}


@pytest.mark.parametrize("query, absent", [
    ("nmae == 'read' or nmae == 'write'", ["nmae"]), ("dur >= 0 or args.rte > 0", ["args.rte"]),
    ("dur < 0 and step == 5", []), ("file == 'none'", []),
])
def test_a_field_that_no_record_has_is_named(records, tmp_path, query, absent):
    document = report("--query", query, trace(tmp_path / "bare", call("read", 1)), records)
    assert [text.split("'")[1] for text in document["warnings"] if "spelling" in text] == absent


@pytest.mark.parametrize("query, names", [
    ("args.step == 2", "bare quoted"), ("args.step == '2'", "bare quoted"),
    ("step > 2", "later"), ("args.step not in [2]", "later"), ("args.on == true", "bare quoted"),
    ("args.External id == 7 and dur > 0", "bare"), ("'256' in args.Input Dims", "later"),
    ("args.Input Dims not like '%3%'", "later"), ("`args.blocks per SM (%)` < 1", "quoted")])
def test_arguments_however_they_are_quoted_or_named(tmp_path, query, names):
    path = trace(tmp_path / "t.pfw", call("bare", 1, step=2, on=True, **{"External id": 7}),
                 call("quoted", 1, step="2", on="true", **{"blocks per SM (%)": 0.5}),
                 call("later", 1, step="10", **{"Input Dims": [[256, 256]]}))
    document = report("--report", "-s", "name", "--query", query, path)
    assert sorted(values(document)) == names.split()
