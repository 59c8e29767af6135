"""The docs' examples. Those of plugins.md are run by tests/plugin/test_tutorial.py."""

import re
import shlex
from pathlib import Path

import pytest

import harness
from harness.cli.flags import given_options
from harness.cli.main import main, parse
from harness.competition.grid import check_names
from harness.competition.options import Options, configure
from harness.plugin.registry import discover
from tests.tables import card_payments

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def commands(text):
    lines = re.findall(r"^ *harness (.*)", text.replace("\\\n", " "), re.M)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_have_real_flags_and_names(page):
    text = page.read_text()
    for link in re.findall(r"\]\(([^):#]+)[)#]", text):
        assert (page.parent / link).exists(), link
    code = re.findall(r"^```.*?^```|^    [^\n]*", text, re.M | re.S)
    for command in commands("\n".join(code)):
        arguments = parse(command)
        if command[0] == "compete" and not (arguments.plugin or arguments.challenger):
            check_names(Options.parse(given_options(arguments)), discover())


@pytest.mark.parametrize("config", sorted(ROOT.glob("leaderboards/**/*.toml")), ids=lambda path: path.stem)
def test_each_committed_competition_is_valid_and_has_its_leaderboard(config):
    check_names(configure(config, {}), discover())
    board = harness.Leaderboard.read(config.with_suffix(".json"))
    assert board.name == config.stem
    assert board.failures == []


@pytest.mark.parametrize("page", ["scoring.md", "commands.md", "scoring-new-rows.md", "deeptrax.md"])
def test_the_python_examples_run(page, real_file):
    table = card_payments().rename(columns={"price": "amount"}).assign(txn=range(1200))
    if page == "deeptrax.md":
        Path("shop_events.csv").symlink_to(real_file("shop_events.csv"))
    (example,) = blocks(page, "python")
    exec(example, {"frame": table.drop(columns=["when", "card", "till"]), "today": table.tail(300)})


def test_the_example_configuration_runs():
    Path("example.toml").write_text(*blocks("commands.md", "toml"))
    board = harness.compete(config="example.toml", jobs=0)
    assert sorted(board.summaries["any oversampler"]) == ["raw/adasyn/logistic", "raw/smote/logistic"]


def test_the_example_of_a_diff_runs(capsys):
    for command in commands(blocks("pull-requests.md", "sh")[1]):
        assert main(command) == 0
    assert "history/none/logistic" in capsys.readouterr().out.rpartition("Wrote")[2]
