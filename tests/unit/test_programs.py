"""Runs each case of the cmocka programs, so that one command counts all tests."""

import re

import pytest
from product import BUILD, ROOT, call, run, trace

CASES = [(source.stem, name)
         for source in sorted((ROOT / "tests" / "unit").glob("*-test.c"))
         for name in re.findall(r"cmocka_unit_test\(\s*(\w+)\)", source.read_text())]


@pytest.mark.parametrize("program, name", CASES)
def test_case(program, name):
    result = run(name, program=BUILD / "tests" / "unit" / program, cwd=ROOT)
    assert f"[       OK ] {name}" in result.stdout


def test_a_client_of_the_engine_needs_only_util(tmp_path):
    old = trace(tmp_path / "old", call("read", 50), call("write", 20), call("write", 20))
    new = trace(tmp_path / "new", call("read", 60), call("write", 90))
    result = run(old, new, program=BUILD / "tests" / "client" / "top-row")
    assert result.stdout == "POSIX write +50000 ns\n"
