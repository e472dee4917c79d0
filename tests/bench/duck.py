"""DuckDB's answer for a folder of traces, as JSON. It runs under the Python that has duckdb."""

import json
import sys

import duckdb

QUERY = """
select cat, name, count(*), sum(dur), avg(dur), stddev_samp(dur),
       quantile_disc(dur, [0.5, 0.95, 0.99]), sum(args.ret)
from read_json(?, format = 'newline_delimited', ignore_errors = true, columns = {
    name: 'VARCHAR', cat: 'VARCHAR', ph: 'VARCHAR', dur: 'BIGINT', args: 'STRUCT(ret BIGINT)'})
where ph = 'X' group by cat, name
"""

print(json.dumps(duckdb.execute(QUERY, [sys.argv[1] + "/*.pfw.gz"]).fetchall()))
