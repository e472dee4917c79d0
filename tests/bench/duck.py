"""DuckDB's answer for some traces, as JSON. It runs under the Python that has duckdb.

The arguments are the format and the files, which may be a pattern.
"""

import json
import sys

import duckdb

# Each gives the events, with `dur` in nanoseconds. Only the members that are needed are named.
EVENTS = {
    "dftracer": """
        select cat, name, ph, 1000 * dur as dur, args.ret as bytes
        from read_json(?, format = 'newline_delimited', ignore_errors = true, columns = {
            name: 'VARCHAR', cat: 'VARCHAR', ph: 'VARCHAR', dur: 'BIGINT',
            args: 'STRUCT(ret BIGINT)'})""",
    "chrome": """
        select cat, if(name ^@ 'ProfilerStep#', 'ProfilerStep', name) as name, ph,
               (1000 * dur)::BIGINT as dur, args.bytes as bytes
        from read_json(?, format = 'array', columns = {
            name: 'VARCHAR', cat: 'VARCHAR', ph: 'VARCHAR', dur: 'DOUBLE',
            args: 'STRUCT(bytes BIGINT)'})""",
}
QUERY = f"""
select cat, name, count(*), sum(dur), avg(dur), stddev_samp(dur),
       quantile_disc(dur, [0.5, 0.95, 0.99]), sum(bytes)
from ({EVENTS[sys.argv[1]]}) where ph = 'X' group by cat, name
"""

duckdb.execute("set enable_progress_bar = false")
print(json.dumps(duckdb.execute(QUERY, [sys.argv[2]]).fetchall()))
