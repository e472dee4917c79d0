"""Runs each case of the cmocka programs, so that one command counts all tests."""

import re

import pytest
from product import BUILD, ROOT, run

CASES = [(source.stem, name)
         for source in sorted((ROOT / "tests" / "unit").glob("*-test.c"))
         for name in re.findall(r"cmocka_unit_test\(\s*(\w+)\)", source.read_text())]


@pytest.mark.parametrize("program, name", CASES)
def test_case(program, name):
    result = run(name, program=BUILD / "tests" / "unit" / program, cwd=ROOT)
    assert f"[       OK ] {name}" in result.stdout
