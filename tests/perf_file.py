"""Constructs perf.data files record by record, for what this machine cannot record."""

import struct

IP, TID, TIME, READ, CALLCHAIN, CPU, PERIOD = 1, 2, 4, 1 << 4, 1 << 5, 1 << 7, 1 << 8
BRANCH_STACK, REGS_USER, STACK_USER, IDENTIFIER = 1 << 11, 1 << 12, 1 << 13, 1 << 16
RAW, FREQUENCY = 1 << 10, 1 << 10
KERNEL, USER = 1, 2
IN_KERNEL, IN_USER, DEFERRED = 2**64 - 128, 2**64 - 512, 2**64 - 640
EXCLUDE_USER, EXCLUDE_KERNEL = 1 << 4, 1 << 5
BUILD_IDS, HOST, RELEASE, ARCH, CPU_MODEL, EVENT_NAMES, DIRECTORY = 2, 3, 4, 6, 8, 12, 24
ROUND = struct.pack("<IHH", 68, 0, 8)
PID = 100


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def padded(text):
    return text.encode() + bytes(8 - len(text.encode()) % 8)


def string(text):
    return struct.pack("<I", len(padded(text))) + padded(text)


def raw_record(kind, body, misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def event(name="cpu-clock", kind=1, config=0, fields=0, flags=0, read_format=0, branches=0,
          registers=0, size=128, period=1000, without=0):
    """Its samples have an id, IP, thread, time, CPU and period, then `fields`."""
    fields |= (IDENTIFIER | IP | TID | TIME | CPU | PERIOD) & ~without
    sample_id_all, enable_on_exec = 1 << 18, 1 << 12
    attr = struct.pack("<II", kind, size) + words(
        config, period, fields, read_format, flags | sample_id_all | enable_on_exec, 0, 0, 0,
        branches, registers)
    return name, attr.ljust(size, b"\xff" if size > 200 else b"\0")[:size]


def side_record(kind, body, misc=USER, time=0):
    return raw_record(kind, body + words(0, time, 0, 0), misc)


def sample(ip, period=1, time=1000, pid=PID, tid=None, cpu=0, mode=USER, of=0, tail=b""):
    thread = struct.pack("<II", pid, pid if tid is None else tid)
    weight = b"" if period is None else words(period)
    return raw_record(9, words(of + 1, ip) + thread + words(time, cpu) + weight + tail, mode)


def chain(*addresses):
    return words(len(addresses), *addresses)


def mmap(path, start, size=0x1000, offset=0, pid=PID, mode=USER, time=0):
    body = struct.pack("<II", pid, pid) + words(start, size, offset) + padded(str(path))
    return side_record(1, body, mode, time)


def comm(name, pid=PID, tid=None, time=0, is_exec=False):
    return side_record(3, struct.pack("<II", pid, tid or pid) + padded(name), is_exec << 13, time)


def fork(pid, parent=PID, tid=None, time=0, kind=7):
    body = struct.pack("<IIII", pid, parent, tid or pid, parent) + words(time)
    return side_record(kind, body, 0, time)


def exit_of(pid, time=0):
    return fork(pid, time=time, kind=4)


def build_ids(ids):
    return b"".join(
        raw_record(0, bytes(4) + bytes.fromhex(digits).ljust(24, b"\0") + padded(str(path)),
                   KERNEL if "kernel" in str(path) else USER) for path, digits in ids.items())


def perf_data(*records, events=None, features=None):
    events = events or [event()]
    attr_size = len(events[0][1])
    names = struct.pack("<II", len(events), attr_size) + b"".join(
        attr + bytes(4) + string(name) for name, attr in events)
    features = dict(sorted({EVENT_NAMES: names, **(features or {})}.items()))
    ids = words(*range(1, len(events) + 1))
    attrs = b"".join(attr + words(104 + 8 * i, 8) for i, (_, attr) in enumerate(events))
    data, start = b"".join(records), 104 + len(ids) + len(attrs)
    offset, table = start + len(data) + 16 * len(features), b""
    for content in features.values():
        table += words(offset, len(content))
        offset += len(content)
    header = b"PERFILE2" + words(104, attr_size + 16, 104 + len(ids), len(attrs), start, len(data),
                                 0, 0, sum(1 << feature for feature in features), 0, 0, 0)
    return header + ids + attrs + data + table + b"".join(features.values())
