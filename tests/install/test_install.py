"""Each way to install gives programs that do their main job away from the source."""

import json
import os
import re
import shutil
import subprocess

import pytest
from product import ROOT, run

PROGRAMS = ["dft-diff", "dft-record", "dft-summarize"]
QUICKLY = [f"-j{os.cpu_count()}", "CFLAGS=-O0"]


def tool(*command, cwd=None, **settings):
    outside_make = {name: value for name, value in os.environ.items()
                    if not name.startswith(("MAKE", "MFLAGS", "BUILD"))}
    result = subprocess.run(command, cwd=cwd, env={**outside_make, **settings}, text=True,
                            capture_output=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def check_installed(prefix, zsh_folder="site-functions"):
    programs, examples = prefix / "bin", prefix / "share/doc/dft-diff/Documentation/examples"
    summary = prefix.parent / "baseline.dfts"
    run(examples / "iowork/baseline", "-o", summary, program=programs / "dft-summarize", cwd="/")
    document = json.loads(run("--format", "json", summary, examples / "iowork/variant",
                              program=programs / "dft-diff", cwd="/").stdout)
    assert document["tables"][0]["totals"] == [459205000, 448522000]
    summary.unlink()
    assert "+100.0%" in run("-n", "3", "-o", prefix.parent / "runs", "--recorder",
                            "{cmd} > {}.folded", "echo 'main;a' 1", "echo 'main;a' 2",
                            program=programs / "dft-record").stdout
    shutil.rmtree(prefix.parent / "runs")
    for name in PROGRAMS:
        assert list(prefix.glob(f"share/man/man1/{name}.1*"))
        assert (prefix / "share/bash-completion/completions" / name).is_file()
    assert (prefix / "share/zsh" / zsh_folder / "_dft-diff").is_file()


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """The tarball, built where git does not work."""
    folder = tmp_path_factory.mktemp("dist")
    tool("make", "-C", ROOT, "dist", f"BUILD={folder}")
    tarball, = folder.glob("dft-diff-*.tar.gz")
    tool("tar", "-xf", tarball, cwd=folder)
    (folder / "git").symlink_to(shutil.which("false"))
    source = folder / tarball.name.removesuffix(".tar.gz")
    tool("make", *QUICKLY, cwd=source, PATH=f"{folder}:{os.environ['PATH']}")
    return source


def test_the_tarball_installs_and_uninstalls(unpacked, tmp_path):
    places = [f"DESTDIR={tmp_path}", "PREFIX=/opt/my tools"]
    tool("make", "install", *places, cwd=unpacked)
    check_installed(tmp_path / "opt/my tools")
    version = run("--version", program=tmp_path / "opt/my tools/bin/dft-diff").stdout
    assert version.splitlines()[0].replace(" ", "-") == unpacked.name
    tool("make", "uninstall", *places, cwd=unpacked)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_install_rebuilds_only_for_other_settings(unpacked, tmp_path):
    def compiles(*settings):
        return "main.c" in tool("make", "install", "PREFIX=~/here", *settings, cwd=unpacked,
                                HOME=str(tmp_path))
    assert not compiles() and not compiles(*QUICKLY)
    assert (tmp_path / "here/bin/dft-diff").is_file()
    assert compiles(*QUICKLY, "CPPFLAGS=-DOTHER")


def test_the_package_depends_on_what_it_links_or_loads(unpacked, tmp_path):
    tool("make", "deb", cwd=unpacked)
    package, = unpacked.glob("build/dft-diff_*.deb")
    tool("dpkg-deb", "--extract", package, tmp_path)
    check_installed(tmp_path / "usr", "vendor-completions")
    needed = {library for name in PROGRAMS for library in re.findall(
        r"NEEDED +(\S+)", tool("objdump", "-p", tmp_path / "usr/bin" / name))}
    strings = tool("strings", tmp_path / "usr/bin/dft-diff")
    needed.add(re.search(r"libcapstone\.so\.\d+", strings)[0])
    depends = re.findall(r"(?:^|, )([^ ,\n]+)", tool("dpkg-deb", "--field", package, "Depends"))
    provided = {name: needed & {os.path.basename(path) for path in tool("dpkg", "-L", name).split()}
                for name in depends}
    assert all(provided.values()) and set().union(*provided.values()) == needed


def test_a_clone_honours_the_compiler_variables(tmp_path):
    tool("git", "clone", "-q", ROOT.as_uri(), tmp_path / "clone")
    log = tool("make", "install", *QUICKLY, "V=1", "ISAL=", "MPI=", f"PREFIX={tmp_path}/prefix",
               cwd=tmp_path / "clone", CC="gcc -pipe", CPPFLAGS="-DOURS", LDFLAGS="-Wl,-z,now",
               LDLIBS="-lrt")
    assert re.search(r"^gcc -pipe .*-DOURS .*-O0 .*main\.c$", log, re.MULTILINE)
    assert re.search(r"^gcc -pipe .*-Wl,-z,now -o build/dft-diff .*-lrt", log, re.MULTILINE)
    shutil.rmtree(tmp_path / "clone")
    check_installed(tmp_path / "prefix")
    version = run("--version", program=tmp_path / "prefix/bin/dft-summarize").stdout
    assert "inflate: zlib\n" in version and "MPI: no\n" in version
