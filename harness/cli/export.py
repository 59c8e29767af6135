"""harness export"""

import argparse
from pathlib import Path

from harness.cli.flags import add_options, given_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", metavar="FILE", type=Path, required=True, help="the bundle to write")
    parser.add_argument(
        "--entrant", metavar="ID", help="features/sampler/model, or a model's name (default: the leader)"
    )
    add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from harness.bundle import exporting
    from harness.bundle.parts import PICKLE
    from harness.cli.display import Display
    from harness.competition.facts import data_findings
    from harness.competition.grid import Entrant
    from harness.competition.setting import Setting
    from harness.ranking.leaderboard import Leaderboard
    from harness.reports import sentences
    from harness.reports.terminal import open_console, say

    class ExportDisplay(Display, exporting.ExportWatcher):
        def refitting(self, setting: Setting, entrant: Entrant, board: Leaderboard | None) -> None:
            self.live.stop()
            for finding in [] if board else data_findings(setting):
                say(self.console, finding.text, "yellow" if finding.headline else "dim")
            say(self.console, f"Refitting {entrant.id} on all labelled rows.", "dim")

    console = open_console()
    with ExportDisplay() as display:
        try:
            made = exporting.run(
                arguments.config, given_options(arguments), arguments.entrant, arguments.to, display
            )
        except exporting.FitFailed as error:
            display.faulted(error.traceback)
            say(display.console, f"Error: {error}")
            return 1
    failures = made.board.failures if made.board else []
    for standing in failures:
        say(console, f"{standing.id} did not finish: {standing.reason}", "red")
    if made.board:
        say(console, sentences.answer(made.board))
    fit = made.manifest.fitted.fit
    say(
        console,
        f"Wrote {arguments.to} ({arguments.to.stat().st_size / 1e6:,.1f} MB): {made.manifest.entrant}, "
        f"fitted on {fit.rows:,} rows with {fit.frauds:,} frauds.",
        "bold",
    )
    held = "every transaction of the dataset" if made.manifest.fitted.reads_log else "values from the dataset"
    say(console, f"It holds {held}: keep it as you keep customer data.")
    if any(name.endswith(PICKLE) for name in made.members):
        say(console, "A part is saved as a pickle, so harness predict will need --allow-pickle.", "yellow")
    return 1 if failures else 0
