"""The manual says what the program does."""

import re
import subprocess

import pytest
from product import BUILD, EXAMPLES, ROOT, run

DOCUMENTATION = ROOT / "Documentation"
PAGES = "\n".join(page.read_text() for page in [ROOT / "README.md", *DOCUMENTATION.glob("*.md")])
SCREENS = re.findall(r"```console\n\$ dft-diff (.*)\n([^`]*)```", PAGES)
COMMANDS = re.findall(r"^    dft-diff (.*(?:iowork|fio|folded|noise)/.*)$", PAGES, re.MULTILINE)


def in_shell(command):
    return run("-c", f'"$0" {command}', BUILD / "dft-diff", program="sh", cwd=EXAMPLES).stdout


@pytest.mark.parametrize("command, screen", SCREENS, ids=[command for command, _ in SCREENS])
def test_screens_are_current(command, screen):
    assert in_shell(command) == screen


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_run(command):
    assert in_shell(command)


@pytest.mark.parametrize("program", ["dft-diff", "dft-record", "dft-summarize"])
def test_the_man_page_has_every_flag(program):
    usage = run("--help", program=BUILD / program).stdout
    helped = re.findall(r"^  (?:-\w, |    )(--[\w-]+)", usage, re.MULTILINE)
    page = (DOCUMENTATION / f"{program}.1").read_text().replace("\\-", "-")
    assert helped == re.findall(r"^\.TP\n.*?(--[\w-]+)", page, re.MULTILINE)


def test_every_column_is_described():
    page = (DOCUMENTATION / "columns.md").read_text()
    for line in run("--list-columns").stdout.splitlines():
        assert line[0] == " " or f"`{line.split()[0]}`" in page


def test_install_and_uninstall(tmp_path):
    def make(target):
        subprocess.run(["make", "-C", ROOT, "-o", "all", target, f"BUILD={BUILD}",
                        f"DESTDIR={tmp_path}", "PREFIX=/opt/my tools"], check=True)
    make("install")
    assert (tmp_path / "opt/my tools/share/man/man1/dft-diff.1").exists()
    installed = tmp_path / "opt/my tools/bin/dft-diff"
    assert run("--version", program=installed).stdout.startswith("dft-diff ")
    make("uninstall")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
