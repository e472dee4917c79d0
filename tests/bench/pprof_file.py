"""Seeded CPU profiles in pprof's format, laid out as Go's runtime writes them."""

import gzip
import random

from protobuf import field, message, varint
from sizes import made_once, stacks

LINES_A_FUNCTION = 4
PERIOD = 10_000_000


def encode(lines, seed):
    """From folded stacks. Each function calls from several lines."""
    draw, strings, functions, locations = random.Random(seed), {"": 0}, {}, {}

    def text(string):
        return strings.setdefault(string, len(strings))

    def location(name, callee):
        function = functions.setdefault(name, len(functions) + 1)
        line = 1 + sum(callee.encode()) % LINES_A_FUNCTION
        return locations.setdefault((function, line), len(locations) + 1)

    def sample(line):
        names, count = line.split(";")[::-1], draw.randrange(1, 20)
        ids = map(location, names, ["", *names])
        return message(b"".join(map(varint, ids)), varint(count) + varint(count * PERIOD))

    cpu = message(text("cpu"), text("nanoseconds"))
    parts = {1: [message(text("samples"), text("count")), cpu], 11: [cpu], 12: [PERIOD]}
    parts[2] = [sample(line) for line in draw.sample(lines, len(lines))]
    parts[3] = [message(1, 0, 1 << 32, 0, text("/bin/app"), 0, 1)]
    parts[4] = [message(number, 1, 16 * number, message(*place))
                for place, number in locations.items()]
    parts[5] = [message(number, text(name), text(name), text(f"/src/file{number % 100}.go"))
                for name, number in functions.items()]
    parts[6] = [string.encode() for string in strings]
    return b"".join(field(tag, item) for tag, items in parts.items() for item in items)


def profile(path, nr_stacks, seed):
    """All seeds give the same stacks, in another order and with other costs."""
    return made_once(path, lambda partial: partial.write_bytes(
        gzip.compress(encode(stacks(nr_stacks), seed), 1)))
