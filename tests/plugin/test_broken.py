import subprocess
import sys

import pytest

import harness
from harness.cli.main import main
from harness.plugin.registry import discover
from tests.plugin.authoring import SMALL, compete, install, write_model
from tests.tables import payments

HOOK = "import harness\n@harness.hookimpl\ndef harness_models():\n    return [{}]\n"
BROKEN = [
    ("import no_such_library", "No module named 'no_such_library'"),
    ("def (", "SyntaxError"),
    ("raise SystemExit(3)", "SystemExit"),
    ("x = 1", "it has no hook"),
    (HOOK.replace("_models", "_model"), '"harness_model" is not a hook'),
    (HOOK.format("") + "def harness_samplers(): return []", "harness_samplers is not marked as a hook"),
    (HOOK.format('harness.Sampler("x", print)'), "must return a list of harness.Model"),
    (HOOK.format('harness.Model("lightgbm", print)'), 'a name that "baselines" already uses'),
    (HOOK.format('harness.Model("a/b", print)'), "that name cannot be used"),
    (HOOK.format('harness.Model(print, "x")'), "that name cannot be used"),
    (HOOK.format('harness.Model("x", object())'), "its factory is not a function"),
    ("from sklearn.svm import SVC\n" + HOOK.format('harness.Model("x", SVC)'), "lambda context: SVC()"),
    (HOOK.format('harness.Model("x", print, needs="time")'), 'needs=("time",)'),
    (HOOK.format('harness.Model("x", print, input="raw")'), "native, imputed"),
    (HOOK.format('harness.Model("x", print, learns_from="legit")'), "sample, all, legitimate"),
    (HOOK.format('harness.Model("x", print, uses={"model": "absent"})'), '"absent"'),
]


@pytest.mark.parametrize(("text", "said"), BROKEN, ids=[said for _, said in BROKEN])
def test_a_broken_plugin_is_reported_by_name_and_the_others_load(text, said, tmp_path):
    (tmp_path / "broken.py").write_text(text)
    registry = discover([tmp_path / "broken.py", write_model(tmp_path / "sound.py")])
    [problem] = registry.problems
    assert str(problem).startswith('Plugin "broken.py"') and said in str(problem)
    assert ("model", "x") not in registry.entries
    assert [registry.entries["model", name].plugin for name in ("line", "lightgbm")] == [
        "sound.py",
        "baselines",
    ]


def test_a_competition_goes_on_beside_a_broken_package_and_says_so(tmp_path, monkeypatch):
    write_model(tmp_path / "unsound" / "__init__.py", top="import no_such_library")
    install(tmp_path, {"aaa": "unsound"}, monkeypatch)
    board = compete()
    assert len(board.ranked) == 3 and any('"aaa" did not load' in warning for warning in board.warnings)
    with pytest.raises(harness.InputError, match=r'no model "line".*"aaa" did not load'):
        compete(models="line")


def test_a_metric_that_does_not_import_is_one_clear_error():
    with pytest.raises(harness.InputError, match='metric "mine" did not load: ModuleNotFoundError'):
        compete(metrics=[harness.Metric("mine", "no_such_library:metric")])


def test_a_slash_in_a_parameter_is_refused_before_any_fit():
    with pytest.raises(harness.InputError, match='holds a "/"'):
        compete(models="logistic:l2=1/3")


def test_a_failed_fit_exits_with_1_and_its_traceback_is_one_flag_away(tmp_path, capsys):
    file = write_model(tmp_path / "mine.py", fit="1 / 0")
    command = [
        "compete",
        *SMALL,
        "--preset=quick",
        "--challenger=line",
        f"--plugin={file}",
        f"--out={tmp_path}",
    ]
    assert main(command) == 1
    shown = "".join(capsys.readouterr())
    assert "ZeroDivisionError" in shown and "--traceback" in shown and "Traceback (most" not in shown
    assert main([*command, "--traceback"]) == 1
    assert 'mine.py", line 5, in fit' in "".join(capsys.readouterr())


def test_a_debugger_stops_inside_a_plugin_with_jobs_0(tmp_path):
    write_model(tmp_path / "mine.py", fit="breakpoint(); self.fitted = True")
    payments().to_parquet(tmp_path / "payments.parquet")
    flags = "--dataset payments.parquet --label fraud --test-share 0.5 --repeats 1 --preset quick --jobs 0"
    done = subprocess.run(
        [sys.executable, "-m", "harness", "compete", *flags.split(), "--plugin=mine.py", "--challenger=line"],
        input="p 'width', features.shape[1]\ncontinue\n",
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr
    assert "mine.py(5)fit()" in done.stdout and "('width', 6)" in done.stdout
