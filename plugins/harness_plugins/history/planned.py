"""Saving a step whose fitted state is one frozen value."""

from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

Plan = TypeVar("Plan")


class Planned(Generic[Plan]):
    plan_type: type[Plan]
    plan: Plan
    """All that `fit` learns. The rest comes from the log."""

    def save(self, folder: Path) -> None:
        (folder / "plan.json").write_bytes(TypeAdapter(self.plan_type).dump_json(self.plan))

    def load(self, folder: Path) -> None:
        self.plan = TypeAdapter(self.plan_type).validate_json((folder / "plan.json").read_bytes())
