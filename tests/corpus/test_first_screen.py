"""Real traces can be read at 80 columns."""

import re

import pytest
from product import CORPUS, check_first_screen, report, table

PYTORCH = sorted((CORPUS / "chrome-trace").glob("pytorch-steps-*"))
DLIO = sorted((CORPUS / "dftracer" / "dlio-1.0.8").glob("*"))


@pytest.mark.parametrize("paths", [PYTORCH, DLIO[:2], [*DLIO[:4], "--vs", *DLIO[4:]]])
def test_own_names_are_whole(paths):
    names = [row["key"]["name"] for row in table(report(*paths))["rows"][:10]]
    check_first_screen([re.split(r"::|\.| \(", name)[-(" (" not in name)] for name in names],
                       *paths)
