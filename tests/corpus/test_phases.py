"""The phases of a real DLIO run, against a count made here from its records."""

import gzip
import json
from collections import Counter

from product import CORPUS, report, values

DLIO = CORPUS / "dftracer" / "dlio-1.0.8"


def test_pread_by_epoch():
    expected = Counter()
    for path in DLIO.glob("*.pfw.gz"):
        records = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()
                   if line.startswith(b"{")]
        for epoch in (r for r in records if r["name"].endswith("._train")):
            expected[epoch["args"]["epoch"]] += 1000 * sum(
                r["dur"] for r in records
                if r["name"] == "pread" and 0 <= r["ts"] - epoch["ts"] < epoch["dur"])
    found = values(report("--report", "-s", "phase", "--query", "name == 'pread'", DLIO))
    assert found == expected
    assert [round(found[epoch] / 1e9, 3) for epoch in "12345"] == [
        59.228, 20.211, 15.752, 15.668, 15.706]
