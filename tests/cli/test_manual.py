"""The manual says what the program does."""

import os
import re
import shutil

import pytest
from product import BUILD, EXAMPLES, ROOT, run
from recording import require_perf

DOCUMENTATION = ROOT / "Documentation"
PROGRAMS = ["dft-diff", "dft-record", "dft-summarize"]
FILES = [ROOT / "README.md", *DOCUMENTATION.rglob("*.md")]
PAGES = "\n".join(page.read_text() for page in FILES)
SCREENS = re.findall(r"```console\n\$ (.*)\n([^`]*)```", PAGES)
COMMANDS = re.findall(r"^    (dft-\w+ .*(?:iowork|fio|folded|noise)/.*)$", PAGES, re.MULTILINE)


@pytest.fixture
def in_shell(tmp_path):
    """Runs a script in a copy of the examples, and gives its output."""
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")
    return lambda script, *flags: run(*flags, "-c", script, program="sh", cwd=folder, env={
        "PATH": f"{BUILD}:{os.environ['PATH']}", "HOME": str(tmp_path)}).stdout


def man_page(program):
    return (DOCUMENTATION / f"{program}.1").read_text().replace("\\-", "-").replace("\\(aq", "'")


@pytest.mark.parametrize("command, screen", SCREENS, ids=[command for command, _ in SCREENS])
def test_screens_are_current(in_shell, command, screen):
    assert in_shell(command) == screen


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_run(in_shell, command):
    assert in_shell(command) or "--output" in command or " -o " in command


def test_the_tutorial_from_its_first_step(in_shell):
    require_perf()
    page = (DOCUMENTATION / "guides/cpu-regression.md").read_text()
    text = in_shell("".join(re.findall(r"```sh\n([^`]*)```", page)), "-e")
    assert re.search(r"^ .* words-old +hash$", text, re.MULTILINE)
    assert re.search(r"^1\. is_stop_word +tutorial/words\.c:21 ", text, re.MULTILINE)
    callers = in_shell("dft-diff -S hash --tree callers tutorial/old/* --vs tutorial/new/*")
    assert re.search(r"[├└] is_stop_word", callers)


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
