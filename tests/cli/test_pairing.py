"""The same code pairs under the names that different builds give it."""

import pytest
from product import DATA, call, error, report, rows, run, trace, values, verdicts, write


def recorded(name):
    folder = DATA / "pairing" / name
    return [*sorted(folder.glob("old/*")), "--vs", *sorted(folder.glob("new/*"))]


def paired(tmp_path, *sides, flags=()):
    """Each side maps names to weights. Returns each row's values."""
    paths = [write(tmp_path / f"{i}.folded", "".join(f"main;{name} {weight}\n"
                                                     for name, weight in side.items()))
             for i, side in enumerate(sides)]
    document = report(*flags, *paths)
    found = [values(document, side=i) for i in range(len(sides))]
    return {key: [side.get(key) for side in found] for key in rows(document)}


@pytest.mark.parametrize("old, new", [
    ("JS:*score /src/base/app.js:2:15", "JS:*score /src/head/app.js:3:15"),
    ("JS:~run file:///a b/app.mjs:2:15", "JS:~run file:///c/app.mjs:9:3"),
    ("score (/src/base/app.py:12)", "score (/src/head/app.py:14)"),
    ("py::score:/src/base/app.py", "py::score:/src/head/app.py"),
    ("/src/base/app.py:score:12", "/src/head/app.py:score:14"),
    ("base/app.py(12): score", "head/app.py(14): score"),
    ("main::{lambda(void (*)(int))#1}::operator()", "main::$_0::operator()"),
    ("sort<f()::{lambda(A const&)#2}>", "sort<f()::'lambda0'(A const&)>"),
    ("alloc::vec::Vec<T,A>::push", "<alloc::vec::Vec<u8>>::push::<fn() -> u8>"),
    ("core::num::<impl fmt::Display for u8>::fmt", "<u8 as fmt::Display>::fmt::<u8>"),
    ("app::main::{{closure}}", "app::main::{closure#0}"),
    ("cfree", "__GI___libc_free"), ("malloc", "__libc_malloc")])
def test_spellings_of_one_function(tmp_path, old, new):
    assert paired(tmp_path, {old: 1}, {new: 2}) == {old: [1, 2]}
    assert len(paired(tmp_path, {old: 1}, {new: 2}, flags=["--exact-names"])) == 2


@pytest.mark.parametrize("old, new", [
    ("sum<int>", "sum<long>"), ("app::sum::<u8>", "app::sum::<u16>"),
    ("JS:*score /src/app.js:2:15", "JS:*score /src/other.js:2:15"),
    ("net/http.Get", "other/http.Get"), ("f::$_0::operator()", "g::{lambda()#1}::operator()")])
def test_different_functions_stay_apart(tmp_path, old, new):
    assert set(paired(tmp_path, {old: 1}, {new: 2})) == {old, new}


def test_nameless_functions_pair_by_column_or_else_as_one_row(tmp_path):
    old = {"JS:* /a/x.js:1:5": 1, "JS:* /a/x.js:2:9": 2, "JS:* /a/x.js:3:7": 4,
           "JS:* /a/x.js:4:7": 8, "JS:* /lib/y.js:1:1": 16}
    new = {"JS:* /b/x.js:11:5": 1, "JS:* /b/x.js:12:9": 2, "JS:* /b/x.js:13:7": 4,
           "JS:* /b/x.js:14:7": 8, "JS:* /lib/y.js:1:1": 16}
    assert paired(tmp_path, old, new) == {
        "JS:* /a/x.js:1:5": [1, 1], "JS:* /a/x.js:2:9": [2, 2], "JS:* x.js": [12, 12],
        "JS:* /lib/y.js:1:1": [16, 16]}


def test_python_lines_that_meet_by_chance_are_not_compared(tmp_path):
    old = {"f (a.py:1)": 1, "f (a.py:2)": 90, "g (a.py:8)": 3, "g (a.py:9)": 4}
    new = {"f (a.py:2)": 1, "f (a.py:3)": 90, "g (a.py:8)": 3, "g (a.py:9)": 4}
    assert paired(tmp_path, old, new) == {
        "f (a.py)": [91, 91], "g (a.py:8)": [3, 3], "g (a.py:9)": [4, 4]}


def test_three_sides(tmp_path):
    names = [f"JS:*f /{folder}/x.js:1:1" for folder in "aab"]
    assert paired(tmp_path, *({name: 1} for name in names)) == {names[0]: [1, 1, 1]}


def test_spans_lose_addresses_and_lines(tmp_path):
    paths = [trace(tmp_path / name, call(f"<built-in method mm of type object at {address}>", 5),
                   call(f"/{name}/net.py({line}): forward", 7), call("read at 0x10", 1))
             for name, address, line in [("old", "0x7f22bb000000", 3), ("new", "0x7f11aa00", 4)]]
    assert set(rows(report("-s", "name", *paths))) == {
        "<built-in method mm of type object>", "/old/net.py(3): forward", "read at 0x10"}


def test_an_object_for_each_jitted_function(tmp_path):
    paths = [write(tmp_path / str(pid),
                   f"node {pid} 1.0: 10 cycles: 40 hot (/x/jitted-{pid}-{n}.so)\n")
             for pid, n in [(7, 100), (8, 102), (9, 99)]]
    assert values(report(*paths[:2], "--vs", paths[2])) == {"[JIT]/hot": 10}


def test_an_alias_uses_its_captures(tmp_path):
    flags = ["--alias", r"^(\w+)_v\d(_cold)?$=\1\2"]
    assert paired(tmp_path, {"a_v1": 1, "b_v1_cold": 2}, {"a_v2": 3, "b_v2_cold": 4},
                  flags=flags) == {"a": [1, 3], "b_cold": [2, 4]}
    assert "does not have" in error("--alias", r"(a)=\2", *recorded("node"))


def test_node_in_two_folders():
    found = {key.split()[-2]: verdict for key, verdict in verdicts(*recorded("node")).items()
             if "app.js" in key}
    assert found["77/JS:*score"] == "worse"
    assert "changed" not in found.values() and list(found.values()).count("worse") == 1


def test_code_that_moved_into_a_library():
    found = verdicts(*recorded("sqlite"))
    assert "libc.so.6/memcpy" not in found and found["libc.so.6/memmove"] == "noise"
    assert "by object  sqlite3 and libsqlite3.so.3.53.4 -" in run(*recorded("sqlite")).stdout


def test_a_stripped_side_that_names_its_exports():
    document = report(*recorded("stripped-python"))
    old, new = values(document), values(document, side=1)
    assert all(old.get(key) for key in new if key.startswith("python3.11/") and new[key])
    assert new["python3.11/[unresolved]"] > 0
