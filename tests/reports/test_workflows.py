"""The scripts behind the GitHub workflows, against stand-in checkouts and a stand-in API on loopback."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from harness.competition.outputs import write_reports
from tests.reports.boards import FOREST, LIGHTGBM, board

ROOT = Path(__file__).parents[2]
SCRIPTS = ROOT / ".github" / "scripts"
RESULTS = {LIGHTGBM: 0.8, FOREST: 0.7}
MARKER, BOT = "<!-- fraud-harness leaderboard -->", "github-actions[bot]"

# Its competitions hand over prepared files; its diff is the real one.
HARNESS = """#!/usr/bin/env bash
[[ $1 == diff ]] && exec "{python}" -m harness "$@"
[[ "${{*:1:6}}" == "compete --config leaderboards/demo.toml --name demo --out" ]] || exit 2
mkdir -p "$7" && cp prepared/* "$7"
exit {status}
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not on the PATH")


@pytest.fixture
def compare(tmp_path):
    def run(base, head, *flags):
        """Each side is its results, or None if it writes nothing, and its exit status."""
        for side, (results, status) in {"base": base, "head": head}.items():
            folder = tmp_path / side
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            (folder / "Makefile").write_text(".venv/installed:\n\tinstall -D stand-in .venv/bin/harness\n")
            (folder / "stand-in").write_text(HARNESS.format(python=sys.executable, status=status))
            if results:
                write_reports(board(results, name="demo"), folder / "prepared")
        files = {"GITHUB_STEP_SUMMARY": tmp_path / "summary", "GITHUB_OUTPUT": tmp_path / "output"}
        files["GITHUB_STEP_SUMMARY"].write_text("")
        command = ["bash", SCRIPTS / "compare.sh", "base", "head", "the reports", *flags]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | files, capture_output=True)
        comment = (tmp_path / "the reports" / "comment.md").read_text("utf-8")
        assert comment == files["GITHUB_STEP_SUMMARY"].read_text("utf-8")
        assert "written=true" in files["GITHUB_OUTPUT"].read_text()
        return done.returncode, comment

    return run


@needs("make")
class TestCompare:
    def test_the_diff_goes_to_the_comment_and_the_summary(self, compare):
        status, comment = compare((RESULTS, 0), (RESULTS | {"raw/none/a": 0.9}, 0))
        assert status == 0 and "1 new, 2 unchanged" in comment

    def test_a_failed_entrant_fails_the_job_once_the_diff_is_written(self, compare):
        status, comment = compare((RESULTS, 0), (RESULTS | {FOREST: ("failed", "oops")}, 1))
        assert status == 1 and "failed: oops" in comment

    def test_further_options_reach_the_diff(self, compare):
        status, comment = compare((RESULTS, 1), (RESULTS | {FOREST: 0.6}, 0), "--max-drop", "0.01")
        assert status == 1 and "Regressions" in comment

    def test_without_a_base_the_head_stands_alone(self, compare):
        status, comment = compare((None, 2), (RESULTS, 0))
        assert status == 0 and "nothing to compare with" in comment and "leads with" in comment

    def test_a_head_that_writes_nothing_is_not_mistaken_for_an_earlier_one(self, compare):
        compare((None, 2), (RESULTS, 0))
        status, comment = compare((RESULTS, 0), (None, 1))
        assert status == 1 and comment.startswith("This pull request wrote no leaderboard.")


class Comments(BaseHTTPRequestHandler):
    """The comments of pull request 7, one to a page."""

    def do_GET(self):
        assert self.path.startswith("/repos/o/r/issues/7/comments")
        page = int(self.path.partition("after=")[2].partition("&")[0] or 0)
        more = page + 1 < len(self.server.comments)
        link = f"http://127.0.0.1:{self.server.server_port}/repos/o/r/issues/7/comments?after={page + 1}"
        self.reply(self.server.comments[page : page + 1], {"Link": f'<{link}>; rel="next"'} if more else {})

    def do_POST(self):
        assert self.path == "/repos/o/r/issues/7/comments"
        self.server.comments.append({"id": len(self.server.comments), "user": {"login": BOT}, **self.sent()})
        self.reply({}, {})

    def do_PATCH(self):
        self.server.comments[int(self.path.removeprefix("/repos/o/r/issues/comments/"))] |= self.sent()
        self.reply({}, {})

    def sent(self):
        return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

    def reply(self, content, headers):
        self.send_response(200)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


@pytest.fixture
def api():
    with HTTPServer(("127.0.0.1", 0), Comments) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@needs("gh")
def test_one_comment_is_posted_and_then_kept_up_to_date(api, tmp_path):
    others = [(BOT, "Coverage: 99%"), ("someone", f"{MARKER} a copy")]
    api.comments = [{"id": n, "user": {"login": who}, "body": body} for n, (who, body) in enumerate(others)]
    # Nothing is inherited, so that gh has no real token and no other address.
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": tmp_path,
        "GH_TOKEN": "stand-in",
        "GH_NO_UPDATE_NOTIFIER": "1",
        "DO_NOT_TRACK": "1",
        "GITHUB_API_URL": f"http://127.0.0.1:{api.server_port}",
        "GITHUB_REPOSITORY": "o/r",
    }
    for text in ("first", 'second: $(exit 1) `false` "{owner}" %s → ±'):
        (tmp_path / "comment.md").write_text(text + "\n", "utf-8")
        subprocess.run(
            ["bash", SCRIPTS / "comment.sh", "7", tmp_path / "comment.md"], env=environment, check=True
        )
        found = [(each["user"]["login"], each["body"]) for each in api.comments]
        assert found == [*others, (BOT, f"{MARKER}\n\n{text}\n")]


@needs("actionlint")
def test_the_workflows_pass_actionlint():
    workflows = sorted((ROOT / ".github" / "workflows").glob("*.yml"))
    done = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert (len(workflows), done.stdout, done.returncode) == (2, "", 0)
