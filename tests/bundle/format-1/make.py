"""Made the files beside it, from simulated data: python tests/bundle/format-1/make.py

They stand for what users hold from the first release. When a test of them fails, mend the code that
reads them; do not run this again.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import harness
from harness.cli.main import main
from harness_plugins.datasets.simulated import generate

HERE = Path(__file__).parent
ENTRANT = "history/none/lightgbm"
ROLES = {"label": "fraud", "time": "time", "amount": "amount", "account": "account", "merchant": "merchant"}

if __name__ == "__main__":
    table = generate(rows=3000)
    table.insert(0, "id", [f"{number:06}" for number in range(len(table))])
    table[-100:].drop(columns="fraud").to_csv(HERE / "rows.csv", index=False)
    with TemporaryDirectory() as folder:
        dataset = Path(folder, "simulated.csv")
        table[:-100].to_csv(dataset, index=False)
        options = {**ROLES, "id": "id", "entrants": [ENTRANT], "preset": "quick", "folds": 2, "jobs": 1}
        (HERE / "leaderboard.json").write_text(harness.compete(dataset, **options).to_json())
        harness.export(dataset, to=HERE / "simulated.bundle", entrant=ENTRANT, **options)
    (HERE / "simulated.bundle").chmod(0o644)
    main(["predict", f"{HERE}/simulated.bundle", f"{HERE}/rows.csv", "--to", f"{HERE}/scores.csv"])
