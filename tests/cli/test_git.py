"""dft-record --git and --bisect, on repositories that the tests make."""

import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from product import BUILD, ROOT, environment, report, run, write
from recording import require_perf, tool
from terminal import PATIENCE

DFT_RECORD = BUILD / "dft-record"
BUILDS = "--build", "sh build.sh"

# Writes a profile in which `work` costs the first number that the command prints, in the next
# run of that tree the second, and so on; the last one stays.
RECORDER = """#!/bin/sh
out=$1; shift
costs=$("$@") || exit
set -- $costs
for run in $(cat runs 2>/dev/null); do [ $# = 1 ] || shift; done
echo run >> runs
printf 'main;work %s00\\nmain;rest 10000\\n' $1 > "$out.folded"
"""


class Project:
    """A repository whose build copies `cost` to `built`, for the command `cat built`."""

    def __init__(self, home, name="a project"):
        self.home, self.path, self.scratch = home, home / name, home / "tmp"
        self.path.mkdir()
        self.scratch.mkdir(exist_ok=True)
        write(home / "recorder", RECORDER).chmod(0o755)
        self.git("init", "-q", "-b", "main")
        self.commits = []
        self.write({".gitignore": "built\n", "build.sh": "cp cost built\n"})

    def git(self, *words):
        return tool("git", "-c", "user.name=A", "-c", "user.email=a@example.com", "-c",
                    "protocol.file.allow=always", *words, cwd=self.path).decode().strip()

    def write(self, files):
        for name, text in files.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            write(self.path / name, str(text))

    def commit(self, **files):
        self.write({name.replace("_", "."): text for name, text in files.items()})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", f"Change {len(self.commits)}")
        self.commits.append(self.git("rev-parse", "--short", "HEAD"))

    def history(self, guilty, broken=(), length=16):
        for i in range(length):
            self.commit(cost=300 if i >= guilty else 100,
                        build_sh="echo oops >&2; exit 3" if i in broken else "cp cost built")
        return f"{self.commits[0]}..main"

    def title(self, number):
        return f"{self.commits[number]} Change {number}"

    def options(self, folder=".", env={}):
        return {"cwd": self.path / folder,
                "env": {"HOME": str(self.home), "TMPDIR": str(self.scratch), **env}}

    def record(self, *words, status=0, **options):
        result = run("--recorder", f"{self.home}/recorder {{}}", "-n3", *words, status=status,
                     program=DFT_RECORD, **self.options(**options))
        assert list(self.scratch.iterdir()) == []
        return result

    def bisect(self, revisions, *words, **options):
        return self.record("--git", revisions, "--bisect", *BUILDS, *words, "cat built", "--",
                           "--metric", "weight", **options)

    def costs(self, folder="dft-record.0"):
        return [int((self.path / folder / side / "01/run.folded").read_text().split()[1]) // 100
                for side in ("old", "new")]

    def state(self):
        """What git says, and each file outside the folder of the runs, with those of git."""
        said = [self.git("--no-optional-locks", *words.split()) for words in
                ("status --porcelain", "worktree list", "stash list", "for-each-ref")]
        return said, {path: hashlib.sha1(path.read_bytes()).digest()
                      for path in self.path.rglob("*")
                      if path.is_file() and "dft-record." not in str(path.relative_to(self.path))}

    def make_untidy(self):
        self.write({"cost": 1})
        self.git("stash", "-q")
        self.write({"staged": 1})
        self.git("add", "staged")
        self.write({"staged": 2, "untracked": 3})


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def labels(document):
    return [side["label"] for side in document["sides"]]


@pytest.mark.parametrize("mode", [[], ["--duet"], ["--budget", "1s"]])
def test_two_commits_are_labels_and_trip_a_gate(project, mode):
    revisions = project.history(guilty=1, length=2)
    result = project.record("--git", revisions, *BUILDS, *mode, "cat built", "--", "--format",
                            "json", "--fail-on", "worse", status=1)
    folder = project.path / "dft-record.0"
    assert project.costs() == [100, 300]
    assert labels(json.loads(result.stdout)) == labels(report(folder)) == project.commits
    assert labels(report("--label", "a,b", folder)) == ["a", "b"]


@pytest.mark.parametrize("revisions", ["HEAD..", "HEAD"])
def test_the_working_tree_is_copied_with_its_changes(project, revisions):
    project.commit(cost=100, doomed=7, build_sh="cat cost extra doomed | tr -d '\\n' > built; :")
    project.make_untidy()
    project.write({"cost": 2, "extra": 5})
    (project.path / "doomed").unlink()
    before = project.state()
    project.record("--git", revisions, *BUILDS, "cat built")
    assert project.costs() == [1007, 25]
    assert labels(report(project.path / "dft-record.0")) == [project.commits[0], "working tree"]
    assert project.state() == before


def test_both_run_in_the_users_subfolder(project):
    for cost in 4, 9:
        project.write({"sub/cost": cost})
        project.commit(cost=100)
    project.record("--git", "HEAD^..HEAD", "--build", "cp cost built", "cat built", folder="sub")
    assert project.costs("sub/dft-record.0") == [4, 9]


def test_a_build_can_describe_its_commit_in_a_shallow_clone(project, tmp_path):
    project.history(guilty=0, length=4)
    project.git("tag", "-a", "-m", "Release", "v7", "HEAD^")
    project.git("clone", "-q", "--depth", "2", project.path.as_uri(), tmp_path / "shallow")
    project.path = tmp_path / "shallow"
    project.write({"cost": 5})
    for revisions in "v7..HEAD", "v7..":
        project.record("--git", revisions, "--build", "git describe --dirty", "echo 1")
    logs = {log.read_text().strip() for log in project.path.glob("dft-record.*/build-*.log")}
    assert logs == {"v7", f"v7-1-g{project.commits[3]}", f"v7-1-g{project.commits[3]}-dirty"}


def test_submodules_are_at_their_own_commits(project, tmp_path):
    library = Project(tmp_path, "library")
    library.commit(cost=11)
    project.git("submodule", "-q", "add", library.path, "the lib")
    project.commit(build_sh="cp 'the lib/cost' built")
    library.commit(cost=22)
    project.git("-C", "the lib", "pull", "-q")
    project.commit()
    project.write({"the lib/cost": 33})
    before = project.state()
    project.record("--git", "HEAD^..HEAD", *BUILDS, "cat built")
    project.record("--git", "HEAD..", *BUILDS, "cat built")
    assert project.costs() + project.costs("dft-record.1") == [11, 22, 22, 33]
    assert project.state() == before


def test_the_variables_of_a_hook_do_not_lead_to_the_users_index(project):
    revisions = project.history(guilty=1, length=2)
    project.make_untidy()
    before = project.state()
    project.record("--git", revisions, "--build", "cp cost built && git add -f built", "cat built",
                   env={"GIT_DIR": f"{project.path}/.git",
                        "GIT_INDEX_FILE": f"{project.path}/.git/index"})
    assert project.costs() == [100, 300]
    assert project.state() == before


def test_a_failed_build_shows_the_end_of_its_log(project):
    revisions = project.history(guilty=0, broken=[1], length=2)
    stderr = project.record("--git", revisions, *BUILDS, "cat built", status=2).stderr
    assert f"cannot build {project.title(1)}: it exited with status 3" in stderr
    assert stderr.endswith(f"build-{project.commits[1]}.log ends:\n  oops\n")


@pytest.mark.parametrize("words, message", [
    (["--git", "nothing..HEAD", "true"], "'nothing' is not a commit"),
    (["--git", "HEAD..--all", "true"], "'--all' is not a commit"),
    (["--git", "..HEAD", "true"], "expected OLD..NEW"),
    (["--git", "HEAD^...HEAD", "true"], "expected OLD..NEW"),
    (["--git", "HEAD", "true", "true"], "name one"),
    (["--bisect", "true", "true"], "need --git"),
    (["--git", "HEAD", "--bisect", "-n2", "true"], "needs -n 3"),
    (["--git", "HEAD..HEAD", "--bisect", "true"], "no commit to bisect"),
    (["--git", "HEAD..HEAD^", "--bisect", "true"], "follows first parents"),
])
def test_mistakes_are_refused_before_a_folder_is_made(project, words, message):
    project.history(guilty=0, length=2)
    assert message in project.record(*words, status=2).stderr
    assert not (project.path / "dft-record.0").exists()


def test_outside_a_repository(project):
    stderr = project.record("--git", "HEAD", "true", folder="..", status=2,
                            env={"GIT_CEILING_DIRECTORIES": str(project.home.parent)}).stderr
    assert "inside a repository" in stderr


@pytest.mark.parametrize("guilty", [1, 11, 15])
def test_bisect_names_the_guilty_one_of_sixteen_commits(project, guilty):
    revisions = project.history(guilty)
    project.make_untidy()
    before = project.state()
    stderr = project.bisect(revisions).stderr
    assert f"The regression came with {project.title(guilty)}\n" in stderr
    assert labels(report(project.path / "dft-record.0")) == project.commits[guilty - 1:guilty + 1]
    assert " --why " in stderr.splitlines()[-1]
    assert len(stderr.splitlines()) <= 15
    assert project.state() == before


def test_bisect_records_more_where_a_step_is_unclear(project):
    """A slow spell makes the middle commit look guilty in two of its first three rounds."""
    for cost in 100, "280 280 280 280 100", 300:
        project.commit(cost=cost)
    stderr = project.bisect("HEAD~2..HEAD").stderr
    assert int(re.search(rf"good +{project.title(1)} .* (\d+) rounds", stderr)[1]) > 3
    assert f"came with {project.title(2)}\n" in stderr


def test_a_regression_that_does_not_last_is_blamed_on_nobody(project):
    for cost in 100, "300 300 300 100":
        project.commit(cost=cost)
    stderr = project.bisect("HEAD^..HEAD").stderr
    assert "No commit is confirmed" in stderr and "came with" not in stderr


def test_an_unclear_confirmation_gets_more_rounds(project):
    for cost in 100, "300 300 300 20 300 20 300 20 300":
        project.commit(cost=cost)
    assert f"came with {project.title(1)}\n" in project.bisect("HEAD^..HEAD").stderr
    assert len(json.loads((project.path / "dft-record.0/record.json").read_text())["new"]) > 6


def test_bisect_skips_commits_that_do_not_build(project):
    stderr = project.bisect(project.history(guilty=11, broken=[7])).stderr
    assert f"skipped {project.title(7)} (it does not build)" in stderr
    assert f"came with {project.title(11)}\n" in stderr


def test_skipped_commits_can_leave_a_range(project):
    project.history(guilty=2, broken=[2], length=3)
    project.commit(build_sh="true")
    project.commit(build_sh="cp cost built")
    stderr = project.bisect("HEAD~4..HEAD").stderr
    assert f"skipped {project.title(3)} (the command fails)" in stderr
    assert "one of:\n" + "".join(f"  {project.title(i)}\n" for i in (2, 3, 4)) in stderr


def test_bisect_blames_a_merge_or_the_working_tree(project):
    project.commit(cost=100)
    project.git("checkout", "-q", "-b", "topic")
    project.commit(cost=300)
    project.git("checkout", "-q", "main")
    project.commit(other=1)
    project.git("merge", "-q", "-m", "Merge topic", "topic")
    assert re.search(r"came with \w+ Merge topic\n", project.bisect("HEAD~2..HEAD").stderr)
    assert f"start from {project.commits[0]}" in project.bisect("topic..main", status=2).stderr
    project.write({"cost": 9000})
    assert "came with the working tree\n" in project.bisect("HEAD^..").stderr


def test_without_a_regression_the_ends_are_reported(project):
    stderr = project.bisect(project.history(guilty=9, length=4)).stderr
    assert "nothing to bisect" in stderr and stderr.endswith(" dft-record.0/ends\n")
    assert labels(report(project.path / "dft-record.0/ends")) == project.commits[::3]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("stage, ending", [
    ("build", signal.SIGINT), ("command", signal.SIGTERM), ("build", signal.SIGKILL)])
def test_an_interrupt_leaves_nothing_behind(project, stage, ending):
    """The middle commit waits for a background job, which a shell makes deaf to Ctrl-C."""
    hang = 'mkdir -p kept/in; chmod 500 kept; sleep 100 & echo $! > ~/new; mv ~/new ~/pid; wait'
    for cost, script in (100, ""), (100, hang), (300, ""):
        project.commit(cost=cost, **{f"{stage}_sh": script})
    project.make_untidy()
    before, options = project.state(), project.options()
    process = subprocess.Popen(
        [DFT_RECORD, "--recorder", f"{project.home}/recorder {{}}", "-n3", "--git", "@~2..@",
         "--bisect", *BUILDS, "test ! -f command.sh || sh command.sh; cat cost"],
        cwd=options["cwd"], env=environment(**options["env"]), stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until((project.home / "pid").exists)
    pid = int((project.home / "pid").read_text())
    process.send_signal(ending)
    assert process.wait(PATIENCE) == -ending
    assert project.state() == before
    if ending == signal.SIGKILL:
        os.kill(pid, ending)
        return
    assert list(project.scratch.iterdir()) == []
    wait_until(lambda: not is_running(pid))


def test_the_recipes_of_the_manual_gate_a_pull_request(project):
    """Stand-ins write a profile, keep the comment, and show what dft-record is asked."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "Documentation/reference/git.md").read_text(),
                        re.DOTALL)[-2:]
    tools, history = project.home / "bin", project.home / "history"
    tools.mkdir()
    history.mkdir()
    write(tools / "perf", '#!/bin/sh\necho "work $(cat cost)\nrest 90000" > $3').chmod(0o755)
    write(tools / "gh", '#!/bin/sh\ncp "$5" ~/comment').chmod(0o755)
    write(tools / "dft-record", '#!/bin/sh\necho "$@" > comment.md; exit 1').chmod(0o755)
    project.write({".gitignore": "run.data\n*.dfts\ncomment.md\n"})

    def job(script, cost):
        project.commit(cost=cost)
        return subprocess.run(["sh", "-ec", script], cwd=project.path, env=environment(
            PATH=f"{tools}:{BUILD}:{os.environ['PATH']}", HOME=str(project.home),
            HISTORY=str(history), PULL_REQUEST="1")).returncode

    for number in range(12):
        assert job(blocks[0], 10000 + number * 7 % 5 * 50) == 0
        if number == 3:
            project.git("update-ref", "refs/remotes/origin/main", "HEAD")
            assert job(blocks[1], 10001) == 1
            assert re.match(r"--git \w{40}\.\.HEAD ", (project.home / "comment").read_text())
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert job(blocks[1], 10100) == 0
    assert job(blocks[1], 20000) == 1
    assert "`work`" in (project.home / "comment").read_text()


def test_why_names_the_line_after_the_trees_are_gone(project):
    require_perf()
    source = """#include <time.h>
__attribute__((noinline)) void digest(void)
{
    for (clock_t end = clock() + %d; clock() < end;) for (volatile int i = 0; i < 99999; i++);
}
int main(void) { digest(); }
"""
    for microseconds in 10_000, 10_000, 60_000:
        project.commit(app_c=source % microseconds)
    result = run("--git", "HEAD~2..HEAD", "--bisect", "-n3", "-w0", "-g", "--build",
                 "cc -O1 -g -fno-omit-frame-pointer -Wl,--build-id -o app app.c", "./app",
                 program=DFT_RECORD, **project.options())
    assert f"came with {project.title(2)}\n" in result.stderr
    folder = shutil.move(project.path / "dft-record.0", project.home / "moved")
    shutil.rmtree(project.path)
    for text in result.stdout, run("--why", folder).stdout:
        assert "digest" in text and "clock() + 60000" in text
