"""The manual says what the program does, and each of its examples is run.

The examples of a page run from top to bottom in one copy of Documentation/examples, with the built
programs on the PATH. Files, exported variables and the current folder carry over between them.

```sh              The commands must succeed.
```console         Each `$ command` must succeed and print what follows it, on standard output and
                   standard error together. In that text, `...` stands for anything within a line,
                   and a line of only `...` for any number of lines. Show a failure as
                   `$ command; echo $?`. A command goes on after a line that ends in a backslash.
```console varies  The same for what is measured anew. Figures with their units, hashes of commits,
                   bars and spacing may differ, but the words and an exit status may not.

A comment on the line before a block changes how it is run:

<!-- setup: COMMANDS -->   runs these first, unseen by the reader; say, to link `old` to an example.
<!-- tested by: NAME -->   leaves the block to the test function of that name, which must exist.

A setup may export RECORD to change how dft-record records for the rest of the page:

RECORD=clock    perf samples the CPU clock, so that figures are times on every machine.
RECORD=replay   Each run is a stored one of tutorial/, which is quick and free of new noise. It is a
                slow run if the command says `new`, or if ./words.c has the ADDED line.

With either, `--off-cpu` records one real run a side.

Any other code block, fenced or indented, fails if it has a `dft-` command. Where perf may not
record, a page is checked up to its first example that records.
"""

import os
import re
import shutil
import subprocess
from collections import namedtuple

import pytest
from product import BUILD, EXAMPLES, ROOT, environment, run, write
from recording import require_perf

DOCUMENTATION = ROOT / "Documentation"
PROGRAMS = ["dft-diff", "dft-record", "dft-summarize"]
FILES = [ROOT / "README.md", *sorted(DOCUMENTATION.rglob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (setup|tested by): ((?:(?!-->).)*?)\s*-->\n+)?"
                   r"( *)```([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"(?<![\w.-])dft-(?:diff|record|summarize)(?: |$)", re.MULTILINE)
RECORDS = re.compile(r"(?<![\w.-])(?:dft-record (?!.*--recorder)|perf (?:record|stat) )")
FIGURE = re.compile(r"\b[0-9a-f]{7,40}\b|"
                    r"(?!^\d$)[-+<]?\d+(?:[.,]\d+)*(?: (?:[num]?s|[KMG]?i?B)\b)?", re.MULTILINE)
KEEP_STATE = """. ~/state; trap 'export -p > ~/state; echo "cd \\"$PWD\\"" >> ~/state' EXIT\n"""
DFT_RECORD = f"""#!/bin/sh
case $RECORD:$* in
*--recorder*) ;;
*--off-cpu*) [ -z "$RECORD" ] || set -- -n 1 -w 0 "$@" ;;
clock:*) set -- -e cpu-clock:u "$@" ;;
replay:*)
    for word; do shift; [ "$word" = -g ] || set -- "$@" "$word"; done
    set -- --recorder 'replay {{}}.dfts' "$@"
esac
exec '{BUILD}/dft-record' "$@"
"""
REPLAY = f"""#!/bin/sh
out=$1 side=old
shift
case $* in *new*) side=new ;; esac
if grep -qs ADDED words.c; then side=new; fi
echo >> ~/$side.count
cp '{EXAMPLES}'/tutorial/$side/0$(($(wc -l < ~/$side.count) % 5 + 1)).dfts "$out"
"""
STAND_INS = """
sed -i 's/-o words/-o app/' tutorial/make-repository
sh tutorial/make-repository project; cp -r iowork/baseline project/traces; cd project; rm words.c
cp ../folded/base.folded perf.data
printf '#!/bin/sh\\nsleep 0.01\\n' > old  # One that ends at once may give perf no sample.
printf '[ -z "$DFTRACER_LOG_FILE" ] || cp traces/* "${DFTRACER_LOG_FILE%%/*}"' >> old
printf '#!/bin/sh\\ncp perf.data "$5"' > ~/bin/py-spy
chmod +x old ~/bin/py-spy; cp old new; cp old ~/bin/python
export RECORD=replay
"""

Block = namedtuple("Block", "kind text setup tested_by")
each_page = pytest.mark.parametrize("page", FILES, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def in_shell(tmp_path):
    """Runs one script after another in a copy of the examples, and gives all that each prints."""
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")
    env = environment(PATH=f"{tmp_path}/bin:{BUILD}:{os.environ['PATH']}", HOME=str(tmp_path))
    write(tmp_path / "bin/dft-record", DFT_RECORD).chmod(0o755)
    write(tmp_path / "bin/replay", REPLAY).chmod(0o755)
    (tmp_path / "state").touch()

    def shell(script, *flags):
        if "--off-cpu" in script:
            require_perf("-e", "context-switches", "--switch-events")
        elif RECORDS.search(script) and "replay" not in (tmp_path / "state").read_text():
            require_perf()
        result = subprocess.run(["sh", *flags, "-c", KEEP_STATE + script], cwd=folder, env=env,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, encoding="utf-8", timeout=120)
        assert result.returncode == 0, f"{script}\n{result.stdout}"
        return result.stdout
    return shell


def man_page(program):
    return (DOCUMENTATION / f"{program}.1").read_text().replace("\\-", "-").replace("\\(aq", "'")


def blocks(page):
    return [Block(kind, re.sub(rf"(?m)^{indent}", "", text), note if how == "setup" else "",
                  note if how == "tested by" else "")
            for how, note, indent, kind, text in BLOCK.findall(page.read_text())]


def without_figures(text):
    text = re.sub("[│▀-▟]", "", FIGURE.sub("0", text))
    return "".join(" ".join(line.split()) + "\n" for line in text.splitlines())


def fits(shown, printed):
    return re.fullmatch("".join(
        r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("...")))
        for line in shown.splitlines(keepends=True)), printed)


def check_screens(block, in_shell):
    screens = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block.text, re.MULTILINE)
    assert block.text.startswith("$ ")
    stable = without_figures if block.kind == "console varies" else str
    for command, shown in screens:
        printed = in_shell(command)
        assert fits(stable(shown), stable(printed)), f"$ {command}\n{printed}\nis not\n{shown}"


@each_page
def test_examples_do_what_the_page_shows(in_shell, page):
    for block in blocks(page):
        if block.setup:
            in_shell(block.setup, "-e")
        if block.tested_by:
            continue
        if block.kind == "sh":
            in_shell(block.text, "-e")
        elif block.kind in ("console", "console varies"):
            check_screens(block, in_shell)


@each_page
def test_no_example_is_left_out(page):
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    for block in blocks(page):
        if block.tested_by:
            assert f"def {block.tested_by}(" in tests
        elif block.kind not in ("sh", "console", "console varies"):
            assert not COMMAND.search(block.text), block.text
    prose = BLOCK.sub("", page.read_text())
    indented = re.findall(r"\n\n((?: {4}.*\n)+)", prose)
    assert [text for text in indented if COMMAND.search(text)] == []
    assert not re.search("<!-- (setup|tested by)", prose), "no block follows this comment"


def test_the_readme_shows_what_the_guide_finds():
    readme = blocks(ROOT / "README.md")[0].text
    recording, why = blocks(DOCUMENTATION / "guides/cpu-regression.md")[:2]
    assert fits(recording.text[recording.text.index("$ dft-record"):] + why.text, readme)


def test_a_stale_screen_is_noticed():
    assert fits("a ... c\n...\nz\n", "a b c\nx\ny\nz\n") and not fits("a ...\n", "a b\nc\n")
    shown = without_figures("77475c2  +9.5 ms  │██  worse  hash\n")
    assert fits(shown, without_figures("0b94abc +1.200 s │▌ worse hash\n"))
    assert not fits(shown, without_figures("77475c2  +9.5 ms  │██  noise  hash\n"))
    assert without_figures("slower\n1\n") != without_figures("slower\n0\n")


@pytest.mark.parametrize("text", [run("-h").stdout, man_page("dft-diff")], ids=["help", "man"])
def test_examples_run(in_shell, text):
    commands = re.findall(r"^(?:  )?(dft-diff (?:\S+ )*?(?:a|old)\b(?: ?[^ |\n]+)*)", text,
                          re.MULTILINE)
    assert len(commands) >= 4
    for command in commands:
        sides = "iowork/baseline iowork/variant" if "file" in command else "noise/old noise/new"
        for names, path in zip(["a|old", "b|new"], sides.split()):
            command = re.sub(rf" ({names})\b", f" {path}", command)
        in_shell(f"{command}; [ $? = {int('--fail-on' in command)} ]")


@pytest.mark.parametrize("program", ["dft-record", "dft-summarize"])
def test_the_other_man_pages_examples_run(in_shell, program):
    examples = re.findall(r"^\.EX\n(.*?)^\.EE", man_page(program), re.MULTILINE | re.DOTALL)
    assert examples
    in_shell(STAND_INS, "-e")
    for example in examples:
        command = example.replace("\\e\n", "\\\n").replace("--budget 5m", "--budget 1s").strip()
        in_shell(f"{command}; [ $? = {int('--fail-on' in command)} ]")


@pytest.mark.parametrize("program", PROGRAMS)
def test_short_help_fits_a_screen_and_leads_with_examples(program):
    lines = run("-h", program=BUILD / program).stdout.splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80
    assert lines[2].startswith(f"  {program} ")


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_man_page_has_every_flag(program):
    usage = run("--help", program=BUILD / program).stdout
    helped = re.findall(r"^  (?:(-\w), |    )(--[\w-]+)", usage, re.MULTILINE)
    assert helped == re.findall(r'^\.TP\n\.\w+ (?:(-\w) ", " )?(--[\w-]+)', man_page(program),
                                re.MULTILINE)


def test_every_column_is_described():
    listed = [line.split()[0] for line in run("--list-columns").stdout.splitlines()
              if line[0] != " "]
    page = (DOCUMENTATION / "reference/columns.md").read_text()
    assert [name for name in listed if f"`{name}`" not in page] == []
    section = man_page("dft-diff").partition(".SH COLUMNS")[2].partition(".SH")[0]
    named = [name for line in re.findall(r"^\.TP\n\.B (.*)", section, re.MULTILINE)
             for name in line.split(", ")]
    assert sorted(named) == sorted(listed)


def test_links_lead_somewhere():
    links = [(page, *link.partition("#")[::2]) for page in FILES
             for link in re.findall(r"\]\((?!https:)([^)\s]+)\)", page.read_text())]
    assert len(links) > 30
    for page, name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), (page, name)
        assert not anchor or anchor in [
            re.sub(r"[^\w-]", "", title.lower().replace(" ", "-"))
            for title in re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)], (page, anchor)
