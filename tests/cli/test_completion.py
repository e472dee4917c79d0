"""Tab, typed in real shells."""

import re

import pytest
from product import BUILD, ROOT, write
from terminal import Terminal

SCRIPTS = ROOT / "scripts" / "completion"
SHELLS = {
    "bash": f". {SCRIPTS}/dft-diff.bash",
    "zsh": f"ln -s {SCRIPTS}/dft-diff.zsh _dft-diff; ZDOTDIR=. exec zsh -d",
}
ZSHRC = "PS1='zsh> '; bindkey -e; fpath+=($PWD); autoload compinit; compinit -uD\n"


@pytest.fixture(scope="module", params=SHELLS)
def shell(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("completion")
    write(folder / "recording.data", "")
    write(folder / ".zshrc", ZSHRC)
    terminal = Terminal(folder)
    terminal.shell(f"PATH={BUILD}:$PATH; {SHELLS[request.param]}")
    terminal.wait(r"\A(shell|zsh)> ?$")
    yield terminal
    terminal.close()


@pytest.mark.parametrize("typed, added", [
    ("dft-diff --exa", "ct-names"), ("dft-diff rec", "ording.data"),
    ("dft-diff -c wd", "iff"), ("dft-diff --columns +diff,coh", "en"),
    ("dft-diff --columns=displ", "acement"), ("dft-diff -s dso,srcl", "ine"),
    ("dft-diff --order-by sym", "bol"), ("dft-diff --format mark", "down"),
    ("dft-diff --input-format hyp", "erfine"), ("dft-diff --fail-on worse,t", "otal"),
    ("dft-diff --config rec", "ording.data"), ("dft-summarize -s +ho", "st"),
    ("dft-summarize --no-s", "tacks"), ("dft-record --warm", "up"),
    ("dft-record a b -- --only sl", "ower"),
    ("dft-diff -c wdiff:1,2,rat", "io"), ("dft-diff -qs sym", "bol"), ("dft-diff --zoom ho", "st"),
    ("dft-record --call-graph dw", "arf"),
])
def test_tab_completes(shell, typed, added):
    shell.keys("C-u", "C-l")
    shell.type(typed)
    shell.press("Tab", re.escape(typed + added))
