"""Gets the values of tasks: from the store where it can, and otherwise by running what they need."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from harness.competition.job import Job, Outcome, failure, spill
from harness.competition.options import Options
from harness.competition.pools import Pool, open_pool
from harness.competition.store import Store
from harness.competition.tasks import Blob, Result, Setback, Task, substitute
from harness.errors import InputError
from harness.folders import cache_folder


@dataclass(frozen=True)
class Progress:
    done: float
    left: float
    """Like `done`, in units of cost."""
    running: list[str]
    finished: dict[str, Result | Setback]
    """The targets that have ended, by key."""


@dataclass
class Runner:
    store: Store
    scratch: Path
    pool: Pool

    def run(
        self, targets: Sequence[Task], report: Callable[[Progress], None] = lambda progress: None
    ) -> list[Result | Setback]:
        """Earlier targets are served first. A setback reaches every target that needs that task."""
        return _Run(self, targets).finish(report)


@contextmanager
def open_runner(options: Options) -> Iterator[Runner]:
    store = Store(cache_folder())
    with store.scratch() as scratch:
        started = scratch.stat().st_mtime
        with open_pool(options, scratch) as pool:
            yield Runner(store, scratch, pool)
        store.prune(spare_since=started)


class _Run:
    def __init__(self, runner: Runner, targets: Sequence[Task]) -> None:
        self.runner, self.targets = runner, targets
        self.wanted = {target.key for target in targets}
        self.values: dict[str, Outcome] = {}
        self.finished: dict[str, Result | Setback] = {}
        self.looked_up: set[str] = set()
        self.running: dict[Future[Outcome], Task] = {}
        self.spent = 0.0
        self._plan()

    def finish(self, report: Callable[[Progress], None]) -> list[Result | Setback]:
        while self.waiting or self.running:
            while len(self.running) < self.runner.pool.size and (task := self._next()):
                self._start(task)
            left = sum(task.cost for task in (*self.waiting.values(), *self.running.values()))
            report(Progress(self.spent, left, [task.stage for task in self.running.values()], self.finished))
            for future in wait(self.running, return_when=FIRST_COMPLETED).done:
                self._end(self.running.pop(future), future.result())
        for key in list(self.values):
            self._forget(key)
        report(Progress(self.spent, 0, [], self.finished))
        return [self.finished[target.key] for target in self.targets]

    def _plan(self) -> None:
        """Lists the tasks still worth running, each after those that it needs, and counts who needs each."""
        self.waiting: dict[str, Task] = {}
        self.users: Counter[str] = Counter()
        started = {task.key for task in self.running.values()}

        def visit(task: Task) -> None:
            if task.key not in self.looked_up:
                self.looked_up.add(task.key)
                if (stored := self.runner.store.get(task.key)) is not None:
                    self._record(task, stored)
            if task.key in self.values or task.key in self.waiting or task.key in started:
                return
            for need in task.needs():
                self.users[need.key] += 1
                visit(need)
                # Only the first setback is reported, whichever came first by the clock, so later needs can go.
                if isinstance(self.values.get(need.key), Setback):
                    break
            self.waiting[task.key] = task

        for task in self.running.values():
            self.users.update(need.key for need in task.needs())
        for target in self.targets:
            visit(target)

    def _next(self) -> Task | None:
        for task in self.waiting.values():
            if self._obstacle(task) != "pending":
                return self.waiting.pop(task.key)
        return None

    def _obstacle(self, task: Task) -> Setback | str | None:
        for need in task.needs():
            value = self.values.get(need.key, "pending")
            if isinstance(value, Setback | str):
                return value
        return None

    def _start(self, task: Task) -> None:
        if isinstance(setback := self._obstacle(task), Setback):
            self._record(task, setback)
            self._plan()
            return
        arguments = substitute(task.arguments, Task, lambda need: self.values[need.key])
        output = None if task.keep == "store" else Blob(task.key)
        if task.keep == "here":
            self._end(task, spill(task.function(*arguments), Blob(task.key), self.runner.scratch))
            return
        try:
            job = Job.pack(task.function, arguments, output)
        except Exception as error:  # A plugin may hold something that cannot be sent, such as an open file.
            self._end(task, failure(error))
            return
        self.running[self.runner.pool.submit(job)] = task

    def _end(self, task: Task, outcome: Outcome) -> None:
        if isinstance(outcome, Setback):
            if outcome.status == "refused":
                raise InputError(outcome.reason)
            outcome = replace(outcome, reason=f"{task.stage}: {outcome.reason}")
        if (isinstance(outcome, Result) and not outcome.faults) or (
            isinstance(outcome, Setback) and outcome.status == "skipped"
        ):
            self.runner.store.put(task.key, outcome, self.runner.scratch)
        self.spent += task.cost
        self._record(task, outcome)
        for need in task.needs():
            self.users[need.key] -= 1
            if not self.users[need.key] and need.key not in self.wanted:
                self._forget(need.key)
        if isinstance(outcome, Setback):
            self._plan()

    def _record(self, task: Task, outcome: Outcome) -> None:
        self.values[task.key] = outcome
        if task.key in self.wanted and not isinstance(outcome, Blob):
            self.finished[task.key] = outcome

    def _forget(self, key: str) -> None:
        if isinstance(value := self.values.pop(key, None), Blob):
            (self.runner.scratch / value.name).unlink(missing_ok=True)
        self.looked_up.discard(key)
