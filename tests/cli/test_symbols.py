"""Symbols, source lines and unwinding: against binutils, and against perf where it may record."""

import os
import re
import shutil
import struct
from collections import Counter

import perf_file as pf
import pytest
from perf_file import event, mmap, perf_data, sample, words
from product import DATA, report, run, values, write
from recording import (BASE, addresses, build_id, code_map, compile_program, costs, parse_script,
                       record, script, tool)

SOURCE = """#include <stdlib.h>
static __attribute__((noinline)) int hidden(int n) { return n * rand(); }
int exported(int n) { return hidden(n) + hidden(n + 1); }
"""
WORKLOAD = """#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <sys/wait.h>
volatile long total;
__attribute__((noinline)) void spin(void) { for (int i = 0; i < 5000000; i++) total += i; }
__attribute__((noinline)) void nest(int n) { if (n) nest(n - 1); else spin(); total++; }
int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int main(void)
{
    static int items[50000];
    struct timespec now;
    int child = fork();
    nest(4);
    for (int i = 0; i < 50000; i++)
        items[i] = rand() + clock_gettime(CLOCK_MONOTONIC, &now) + getppid();
    qsort(items, 50000, sizeof(int), order);
    return child && wait(NULL) < 0;
}
"""


def recording_of(binary, *places, path=None, with_id=True):
    """Samples of weight 1, 2, 4... at link-time addresses."""
    ids = {pf.BUILD_IDS: pf.build_ids({path or binary: build_id(binary)})} if with_id else {}
    samples = [sample(BASE + place, 1 << i) for i, place in enumerate(places)]
    return write(binary.parent / "perf.data",
                 perf_data(code_map(binary, path), *samples, features=ids))


def library(path, *flags, source=SOURCE, **options):
    return compile_program(path, source, "-shared", "-fPIC", *flags, **options)


def both_functions(binary, **options):
    known = addresses(binary)
    return recording_of(binary, known["exported"], known["hidden"] + 1, **options)


def symbols(path, *options, key="symbol", home="/nonexistent"):
    return values(report("--report", "--exact-names", "-s", key, *options, path,
                         env={"HOME": str(home)}))


RESOLVED, DYNAMIC_ONLY = {"exported": 1, "hidden": 2}, {"exported": 1, "[unresolved]": 2}


@pytest.fixture
def lib(tmp_path):
    return library(tmp_path / "lib.so")


def test_a_stripped_library_keeps_its_dynamic_symbols(lib):
    recording = both_functions(lib)
    assert symbols(recording) == RESOLVED
    tool("strip", lib)
    assert symbols(recording) == DYNAMIC_ONLY


@pytest.mark.parametrize("place", [
    "opt/lib.debug", "opt/.debug/lib.debug", "usr/lib/debug/opt/lib.debug",
    "usr/lib/debug/opt/lib.so.debug", "usr/lib/debug/opt/lib.so",
    "usr/lib/debug/.build-id/{id}.debug", ".debug/.build-id/{id}/debug"])
def test_separate_debug_files_under_symfs(lib, tmp_path, place):
    recording, root, digits = both_functions(lib, path="/opt/lib.so"), tmp_path / "r", build_id(lib)
    tool("objcopy", "--only-keep-debug", lib, tmp_path / "lib.debug")
    tool("objcopy", "--strip-all", f"--add-gnu-debuglink={tmp_path}/lib.debug", lib)
    write(root / "opt/lib.so", lib.read_bytes())
    debug = write(root / place.format(id=f"{digits[:2]}/{digits[2:]}"),
                  (tmp_path / "lib.debug").read_bytes())
    assert symbols(recording, "--symfs", root, key="symbol,srcline") == {
        "exported/lib.so.c:3": 1, "hidden/lib.so.c:2": 2}
    library(debug, "-O0")
    assert symbols(recording, "--symfs", root) == DYNAMIC_ONLY


def test_a_debug_link_without_build_id_is_checked_by_its_sum(tmp_path):
    lib, debug = library(tmp_path / "lib.so", "-Wl,--build-id=none"), tmp_path / "lib.debug"
    recording = both_functions(lib, with_id=False)
    tool("objcopy", "--only-keep-debug", lib, debug)
    tool("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", lib)
    assert symbols(recording, "--force") == RESOLVED
    write(debug, debug.read_bytes() + b"\0")
    assert symbols(recording, "--force") == DYNAMIC_ONLY


def test_a_rebuilt_binary_is_refused_unless_the_cache_has_the_old_one(lib, tmp_path):
    recording, digits = both_functions(lib), build_id(lib)
    write(tmp_path / f".debug/.build-id/{digits[:2]}/{digits[2:]}/elf", lib.read_bytes())
    library(lib, "-O0")
    assert symbols(recording, "--force") == {"[unresolved]": 3}
    assert f"'{lib}' has changed since it was recorded (build-id {digits}" in run(
        "--report", recording).stderr
    assert symbols(recording, home=tmp_path) == RESOLVED


def test_without_a_build_id_a_newer_binary_needs_force(lib):
    recording = both_functions(lib, with_id=False)
    assert symbols(recording) == RESOLVED
    os.utime(recording, (1e9, 1e9))
    assert symbols(recording) == {"[unresolved]": 3}
    assert f"'{lib}' is newer" in run("--report", recording).stderr
    assert symbols(recording, "--force") == RESOLVED


@pytest.mark.parametrize("other_device, under_symfs, expected, warning", [
    (False, False, "[unresolved]", "is newer"), (True, False, "exported", "another file system"),
    (False, True, "exported", "")])
def test_another_inode_counts_only_on_the_same_device(lib, other_device, under_symfs, expected,
                                                      warning):
    status = lib.stat()
    place = struct.pack("<II", os.major(status.st_dev), os.minor(status.st_dev) + other_device)
    mapping = code_map(lib)[8:40] + place + words(status.st_ino + 1, 0, 5) + pf.padded(str(lib))
    recording = write(lib.parent / "perf.data", perf_data(
        pf.side_record(10, mapping), sample(BASE + addresses(lib)["exported"])))
    os.utime(lib, (1e9, 1e9))
    os.utime(recording, (1.1e9, 1.1e9))
    document = report("--report", "-s", "symbol", *["--symfs", f"{lib.parent},flat"] * under_symfs,
                      recording)
    assert values(document) == {expected: 1}
    assert [warning in each for each in document["warnings"][:1]] == [True] * bool(warning)


def test_a_short_build_id_matches_its_padded_form(tmp_path):
    assert symbols(both_functions(library(tmp_path / "lib.so", "-Wl,--build-id=md5"))) == RESOLVED


@pytest.mark.parametrize("kind", ["without sections", "relocatable"])
def test_the_build_id_of_an_unusual_file(lib, kind):
    recording = both_functions(lib)
    other = ["-Wl,--build-id=0x0123456789abcdef"]
    if kind == "relocatable":
        compile_program(lib, SOURCE, "-r", *other)
    else:
        image = bytearray(library(lib, *other).read_bytes())
        image[0x28:0x30], image[0x3c:0x40] = bytes(8), bytes(4)  # e_shoff; e_shnum, e_shstrndx
        write(lib, bytes(image))
    assert "now 0123456789abcdef)" in run("--report", recording).stderr


def test_a_fifo_or_a_cut_file_in_place_of_the_binary(lib):
    recording, whole = both_functions(lib), lib.read_bytes()
    for size in 0, 20, 64, 900, len(whole) // 2, len(whole) - 100:
        write(lib, whole[:size])
        assert sum(symbols(recording, key="symbol,srcline").values()) == 3
    lib.unlink()
    os.mkfifo(lib)
    assert "not an ELF file" in run("--report", recording).stderr


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the flags are those of x86-64")
@pytest.mark.parametrize("flags", [[], ["-fcf-protection", "-Wl,-z,ibtplt"], ["-Wl,-z,now"]])
def test_plt_entries_are_named_as_objdump_names_them(tmp_path, flags):
    lib = library(tmp_path / "lib.so", *flags, source=SOURCE + "long f(void) { return random(); }")
    entries = re.findall(r"^(\w+) <(\w+@plt)>:", tool("objdump", "-d", lib).decode(), re.M)
    recording = recording_of(lib, *(int(address, 16) + 4 for address, _ in entries))
    assert len(entries) >= 2
    assert symbols(recording) == {name: 1 << i for i, (_, name) in enumerate(entries)}


def test_aliases_labels_gaps_and_demangling(tmp_path):
    names = ["_Z4worki", "_Z4workd.constprop.0", "_ZN4core3fmt5write17h0123456789abcdefE",
             "_RNvCs1234_5crate3run"]
    lib = library(tmp_path / "lib.so", "-nostdlib", language="s", source="""
        .text
        .globl __plain, plain; .weak weak_and_long
        .irp name, __plain, plain, weak_and_long, local_and_long
        .type \\name, %function; .size \\name, 16; \\name:
        .endr
        .skip 32
        label: .skip 32
        """ + "".join(f".type {n}, %function; .size {n}, 8; {n}: .skip 8\n" for n in names))
    known = addresses(lib)
    recording = recording_of(lib, known["plain"] + 15, known["plain"] + 16, known["label"] + 31,
                             *(known[name] for name in names))
    found = {weight: name for name, weight in symbols(recording).items()}
    assert found.pop(16).startswith("work(double)")
    assert found == {1: "plain", 2: "[unresolved]", 4: "label", 8: "work(int)",
                     32: "core::fmt::write", 64: "crate::run"}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_source_lines_or_else_offsets(tmp_path, compiler):
    lib = library(tmp_path / "lib.so", compiler=compiler)
    recording = both_functions(lib)
    assert symbols(recording, key="srcfile,srcline") == {"lib.so.c/lib.so.c:3": 1,
                                                         "lib.so.c/lib.so.c:2": 2}
    tool("strip", "--strip-debug", lib)
    assert symbols(recording, key="srcline") == {"exported+0x0": 1, "hidden+0x1": 2}


KALLSYMS = """ffffffff81000000 T _text
ffffffff81000100 T old_name
ffffffff81000100 T schedule
ffffffff81000180 r constants
ffffffff81000200 t idle
ffffffffc0000000 t first_of_module\t[a_b]
ffffffffc0000040 t second_of_module\t[a_b]
"""


def kernel_recording(folder, **features):
    text, module, program = 0xffffffff9a000000, 0xffffffffc0555000, 0xffffffffc0900000
    places = [text + 0x190, text + 0x200, module + 0x48, program + 8]
    return write(folder / "perf.data", perf_data(
        mmap("[kernel.kallsyms]_text", text, 0x10000, text, mode=pf.KERNEL),
        mmap("/lib/modules/6.1/a-b.ko.xz", module, mode=pf.KERNEL),
        pf.side_record(17, words(program, 64 | 1 << 32) + pf.padded("bpf_prog_1")),
        *(sample(place, 1 << i, mode=pf.KERNEL) for i, place in enumerate(places)), **features))


def test_kernel_symbols_of_another_boot(tmp_path):
    expected = {"[kernel.kallsyms]/schedule": 1, "[kernel.kallsyms]/idle": 2,
                "[a_b]/second_of_module": 4, "bpf_prog_1/bpf_prog_1": 8}
    recording = kernel_recording(
        tmp_path, features={pf.BUILD_IDS: pf.build_ids({"[kernel.kallsyms]": "ab" * 20})})
    kallsyms = write(tmp_path / f".debug/.build-id/ab/{'ab' * 19}/kallsyms", KALLSYMS)
    assert symbols(recording, key="dso,symbol", home=tmp_path) == expected
    assert symbols(recording, "--kallsyms", kallsyms, key="dso,symbol") == expected
    assert symbols(recording) == {"[unresolved]": 7, "bpf_prog_1": 8}
    write(kallsyms, re.sub(r"ffffffff\w{8}", "0" * 16, KALLSYMS))
    assert "as root" in run("--report", "--kallsyms", kallsyms, recording).stderr


def test_the_running_kernel_does_not_stand_in_for_another(tmp_path):
    recording = kernel_recording(tmp_path, features={pf.RELEASE: pf.string("2.6.32")})
    assert symbols(recording, "--force") == {"[unresolved]": 7, "bpf_prog_1": 8}


@pytest.mark.parametrize("method", ["zlib", "zlib-gnu"])
def test_lines_from_compressed_sections(tmp_path, method):
    source = write(tmp_path / "long.c", f"int main(void) {{ int {'v' * 900} = 0; return 0; }}\n")
    run("-g", "-no-pie", f"-gz={method}", source, "-o", tmp_path / "app", program="cc")
    address = int(run(tmp_path / "app", program="nm").stdout.split(" T main")[0][-16:], 16)
    recording = write(tmp_path / "perf.data", perf_data(
        mmap(tmp_path / "app", 0x400000, size=0x100000), sample(address, 3)))
    assert symbols(recording, key="srcline") == {"long.c:1": 3}


def test_lines_compressed_with_zstd_are_read_or_warned_of(tmp_path):
    if b"zstd" not in tool("objcopy", "--help"):
        pytest.skip("objcopy cannot compress with zstd")
    lib = library(tmp_path / "lib.so", source=SOURCE + f"int {'v' * 900};")
    recording = both_functions(lib)
    tool("objcopy", "--compress-debug-sections=zstd", lib)
    image, magic = lib.read_bytes(), bytes.fromhex("28b52ffd")
    assert magic in image
    assert symbols(recording, key="srcline") == {"lib.so.c:3": 1, "lib.so.c:2": 2}
    write(lib, image.replace(magic, bytes(4)))
    document = report("--report", "-s", "srcline", recording)
    assert values(document) == {"exported+0x0": 1, "hidden+0x1": 2}
    assert f"DWARF in '{lib}' cannot be read" in document["warnings"][0]


def lines_from(folder):
    return symbols(DATA / "perf" / "dwarf.data", "--symfs", f"{folder},flat", key="srcline")


def test_lines_are_not_taken_from_an_unended_table_of_strings():
    assert any("app.c:" in line for line in lines_from(DATA / "perf"))
    damaged = lines_from(DATA / "findings" / "unended-string")
    assert sum(damaged.values()) == 17 * 10**6 and not any(":" in line for line in damaged)


def test_jit_map(tmp_path):
    write(tmp_path / "tmp/perf-100.map",
          "5000 10 a long name since replaced\n5000 10 JS:*run app.js:3\nnoise\n0x5020 0x8 other\n")
    recording = write(tmp_path / "perf.data", perf_data(
        mmap("//anon", 0x5000), sample(0x5008, 1), sample(0x5010, 2), sample(0x5020, 4)))
    assert symbols(recording, "--symfs", tmp_path) == {"JS:*run app.js:3": 1, "[unresolved]": 2,
                                                       "other": 4}
    assert symbols(recording, key="dso") == {"[JIT] tid 100": 7}


def test_an_odd_line_of_a_jit_map_spoils_no_other(tmp_path):
    long = "f" * 10000
    write(tmp_path / "tmp/perf-100.map",
          f"\0\n5000 10 {long}a\n5000 10 {long * 200}\n5010 10 {long}b")
    recording = write(tmp_path / "perf.data", perf_data(
        mmap("//anon", 0x5000), sample(0x5008, 1), sample(0x5010, 2)))
    assert symbols(recording, "--symfs", tmp_path) == {long + "a": 1, long + "b": 2}


def test_a_jit_map_of_many_blocks(tmp_path):
    count = 9000
    write(tmp_path / "tmp/perf-100.map",
          "".join(f"{0xabc000 + 16 * n:X} 10 f{n % 7}\n" for n in range(count))
          + "10000000000abc000 10 overflowing\n")
    recording = write(tmp_path / "perf.data", perf_data(
        mmap("//anon", 0xabc000, 16 * count), *(sample(0xabc000 + 16 * n) for n in range(count))))
    assert symbols(recording, "--symfs", tmp_path) == Counter(f"f{n % 7}" for n in range(count))


ARM64 = """
    .macro function name; .type \\name, %function; .size \\name, 16; \\name: .cfi_startproc; .endm
    function leaf
        nop; nop; nop; ret
    .cfi_endproc
    function middle
        str x30, [sp, -48]!; .cfi_def_cfa_offset 48; .cfi_offset 30, -48
        bl leaf; bl imported; ret
    .cfi_endproc
    function outer
        .cfi_undefined 30
        nop; nop; nop; bl middle
    .cfi_endproc
    function bystander
        nop; nop; nop; ret
    .cfi_endproc
"""


@pytest.mark.parametrize("section", [".eh_frame", ".debug_frame"])
def test_arm64_unwinding_and_plt(tmp_path, section):
    if not shutil.which("ld.lld"):
        pytest.skip("ld.lld is not installed")
    lib = library(tmp_path / "lib.so", "--target=aarch64-linux-gnu", "-nostdlib", "-fuse-ld=lld",
                  source=f".cfi_sections {section}\n{ARM64}", language="s", compiler="clang")
    at = {name: BASE + address for name, address in addresses(lib).items()}
    plt = int(re.search(r" \.plt +\w+ +(\w+)", tool("readelf", "-SW", lib).decode())[1], 16)
    registers = words(2, *[0] * 30, at["middle"] + 8, 0x7ffc0000, at["leaf"] + 4)
    stack = words(64, at["outer"] + 16, *[0] * 7, 64)
    recording = write(tmp_path / "perf.data", perf_data(
        code_map(lib), sample(at["leaf"] + 4, 5, tail=registers + stack),
        sample(BASE + plt + 32, 2, tail=words(0, 0)),
        events=[event(fields=pf.REGS_USER | pf.STACK_USER, registers=2**33 - 1)],
        features={pf.ARCH: pf.string("aarch64")}))
    assert symbols(recording, "--children", key="symbol,parent") == {
        "leaf/middle": 5, "middle/outer": 5, "outer/[root]": 5, "imported@plt/[root]": 2}


def comparable(figures):
    """Versions of perf differ on PLT entries, on an uncached vdso, and on symbol versions."""
    totals = Counter()
    for key, value in figures.items():
        if not re.search(r"@plt|/_init$|\[unresolved\]|\[vdso\]", key):
            totals[key.split("@")[0]] += value
    return totals


@pytest.mark.parametrize("options, sampled", [
    ([], "cpu-clock:u"), (["-N"], "cpu-clock:u"), (["-z"], "cpu-clock:u"), ([], "cpu-clock")])
def test_live_symbols_match_perfs(tmp_path, options, sampled):
    program = compile_program(tmp_path / "app", WORKLOAD)
    recording = record(tmp_path / "perf.data", program, *options, event=sampled, period=100_000)
    expected = costs(parse_script(script(recording)))
    assert expected["app/spin"] > 0
    assert comparable(symbols(recording, key="dso,symbol", home=tmp_path)) == comparable(expected)


def test_the_running_vdso_stands_in_for_an_uncached_one(tmp_path):
    recording = record(tmp_path / "perf.data", compile_program(tmp_path / "app", WORKLOAD))
    expected = {key: value for key, value in costs(parse_script(script(recording))).items()
                if key.startswith("[vdso]")}
    if not expected:
        pytest.skip("this machine reads its clock without the vdso")
    assert expected.items() <= symbols(recording, key="dso,symbol").items()


@pytest.mark.parametrize("mode, flag", [("fp", "-fno-omit-frame-pointer"),
                                        ("dwarf", "-fomit-frame-pointer")])
def test_live_stacks_match_perfs(tmp_path, mode, flag):
    program = compile_program(tmp_path / "app", WORKLOAD, flag)
    recording = record(tmp_path / "perf.data", program, "--call-graph", mode, period=500_000)
    expected = costs(parse_script(script(recording)), inclusive=True)
    actual = symbols(recording, "--children", key="dso,symbol", home=tmp_path)
    assert actual["app/nest"] == expected["app/nest"] > 0
    assert actual["app/main"] == pytest.approx(expected["app/main"], rel=0.05)
