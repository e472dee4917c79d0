"""Each kind of unwind rule, on stacks that are laid out by hand as the DWARF standard says."""

import shutil

import perf_file as pf
import pytest
from perf_file import event, perf_data, sample, words
from product import run, write
from recording import BASE, addresses, code_map, compile_program, tool

SP = 0x7ffc0000
RULES = {
    "plain": "",
    "outer": ".cfi_undefined rip",
    "wide": ".cfi_def_cfa_offset 24",
    "by_rbx": ".cfi_def_cfa rbx, 16",
    "saves_rbx": ".cfi_def_cfa_offset 16; .cfi_offset rbx, -16",
    "in_register": ".cfi_def_cfa_offset 0; .cfi_register rip, rbx",
    # The linker's rule: the CFA is rsp + 8, and 8 more from byte 11 of an entry on.
    "plt": ".cfi_escape 15, 11, 0x77, 8, 0x80, 0, 0x3f, 0x1a, 0x3b, 0x2a, 0x33, 0x24, 0x22",
    # The CFA is saved at rsp + 8, and the interrupted address at rsp.
    "restorer": ".cfi_signal_frame; .cfi_escape 15, 3, 0x77, 8, 6, 16, 16, 2, 0x77, 0",
    "endless": ".cfi_escape 15, 3, 0x2f, 0xfd, 0xff",
    "no_rules": None,
}
SOURCE = "".join(
    f".balign 16; .type {name}, @function; .size {name}, 16; {name}:\n"
    + (".skip 16\n" if rules is None else f".cfi_startproc; {rules}; .skip 16; .cfi_endproc\n")
    for name, rules in RULES.items())


def build(path, section=".eh_frame"):
    if not shutil.which("ld.lld"):
        pytest.skip("ld.lld is not installed")
    return compile_program(path, f".cfi_sections {section}\n{SOURCE}", "--target=x86_64-linux-gnu",
                           "-shared", "-nostdlib", "-fuse-ld=lld", language="s", compiler="clang")


@pytest.fixture(scope="module")
def lib(tmp_path_factory):
    return build(tmp_path_factory.mktemp("unwinding") / "lib.so")


def stack_sample(lib, pc, stack, rbx=0, rbp=0, **options):
    """A word is a number, a function that is about to end, or a function and an offset."""
    at = addresses(lib)

    def value(word):
        name, offset = (word, 16) if isinstance(word, str) else word
        return BASE + at[name] + offset

    pc, rbx, *stack = [word if isinstance(word, int) else value(word) for word in (pc, rbx, *stack)]
    size = 8 * len(stack)
    return sample(pc, tail=words(2, rbx, rbp, SP, pc, size, *stack, size), **options)


def folded(folder, *records):
    recording = write(folder / "perf.data", perf_data(
        *records, events=[event(fields=pf.REGS_USER | pf.STACK_USER, registers=0b111000010)],
        features={pf.ARCH: pf.string("x86_64")}))
    return run("--report", "--format", "folded", "-s", "symbol", recording)


@pytest.mark.parametrize("expected, pc, stack, registers", [
    ("outer;wide;plain", ("plain", 0), ["wide", 1, 1, "outer"], {}),
    ("outer;by_rbx;plain", ("plain", 0), ["by_rbx", 1, 1, "outer"], {"rbx": SP + 16}),
    ("outer;by_rbx;saves_rbx", ("saves_rbx", 0), [SP + 16, "by_rbx", 1, "outer"], {"rbx": 1}),
    ("outer;plain;in_register", ("in_register", 0), ["outer"], {"rbx": "plain"}),
    ("outer;plt", ("plt", 10), ["outer", "wide"], {}),
    ("outer;plt", ("plt", 11), ["wide", "outer"], {}),
    ("outer;wide;restorer;plain", ("plain", 0),
     [("restorer", 1), ("wide", 0), SP + 32, 1, 1, 1, "outer"], {}),
    ("outer;no_rules;no_rules", ("no_rules", 0), [1, SP + 24, "no_rules", 0, "outer"],
     {"rbp": SP + 8}),
    ("endless;plain", ("plain", 0), ["endless", "outer"], {}),
], ids=["offset", "unmentioned", "saved", "register", "plt-early", "plt-late", "signal",
        "frame-pointer", "endless"])
def test_a_rule(tmp_path, lib, expected, pc, stack, registers):
    result = folded(tmp_path, code_map(lib), stack_sample(lib, pc, stack, **registers))
    assert (result.stdout, result.stderr) == (f"{expected} 1\n", "")


def test_a_stack_that_goes_on_beyond_its_copy(tmp_path, lib):
    result = folded(tmp_path, code_map(lib), stack_sample(lib, ("plain", 0), ["wide", 1, 1]))
    assert result.stdout == "wide;plain 1\n" and "cut off" in result.stderr


def test_rules_are_those_of_what_is_mapped_at_the_time(tmp_path, lib):
    def taken(time):
        return stack_sample(lib, ("plain", 0), [("outer", 1), 1, ("plain", 1), 0], time=time)

    at = addresses(lib)
    moved = bytearray(code_map(lib, base=BASE + at["plain"] - at["wide"]))
    moved[-24:-16] = words(20)
    result = folded(tmp_path, code_map(lib), taken(10), moved, taken(30))
    assert sorted(result.stdout.splitlines()) == ["outer;plain 1", "wide;wide 1"]


@pytest.mark.parametrize("method", ["zlib", "zlib-gnu", "zstd"])
def test_compressed_rules_in_a_debug_file(tmp_path, method):
    if method.encode() not in tool("objcopy", "--help"):
        pytest.skip(f"objcopy cannot compress with {method}")
    lib, debug = build(tmp_path / "lib.so", ".debug_frame"), tmp_path / "lib.debug"
    records = code_map(lib), stack_sample(lib, ("wide", 0), [1, 1, "outer"])
    tool("objcopy", "--only-keep-debug", f"--compress-debug-sections={method}", lib, debug)
    tool("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", lib)
    assert folded(tmp_path, *records).stdout == "outer;wide 1\n"
    if method == "zstd":
        write(debug, debug.read_bytes().replace(bytes.fromhex("28b52ffd"), bytes(4)))
        assert "callers may be missing" in folded(tmp_path, *records).stderr
