"""Just enough of protocol buffers to write pprof profiles."""

import functools


@functools.cache
def varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(tag, value):
    if isinstance(value, int):
        return varint(tag << 3) + varint(value)
    return varint(tag << 3 | 2) + varint(len(value)) + value


def message(*members):
    """Its members have the tags 1, 2, 3 and so on."""
    return b"".join(field(tag, value) for tag, value in enumerate(members, 1))
