"""Models that misbehave, loaded with --plugin."""

import os
import re
import signal
import time
from pathlib import Path

import numpy as np

import harness


class Unruly:
    def __init__(self, context, act):
        self.act = act

    def fit(self, features, labels):
        self.act()

    def predict_proba(self, features):
        chance = 1 / (1 + np.exp(-features[:, 0].astype(float)))
        return np.column_stack([1 - chance, chance])


def hang():
    re.fullmatch("(a+)+b", "a" * 64)  # Holds the interpreter lock, as hung native code does.


def hog():
    held = np.ones(90_000_000)
    time.sleep(60)
    return held


def wait_at_gate(first_held):
    """Signs in. While the gate is shut, fits wait from the given one on."""
    folder = Path(os.environ["GATE"])
    with (folder / "fits").open("a") as log:
        print(os.getpid(), file=log)
    while (folder / "shut").exists() and len((folder / "fits").read_text().split()) >= first_held:
        hang() if first_held > 1 else time.sleep(0.05)


ACTS = {
    "hangs": hang,
    "crashes": lambda: os.kill(os.getpid(), signal.SIGSEGV),
    "hogs": hog,
    "raises": lambda: 1 / 0,
    "prints": lambda: os.write(1, b"noise\n"),
    "gated": lambda: wait_at_gate(2),
    "meets": lambda: wait_at_gate(1),
}


@harness.hookimpl
def harness_models():
    return [
        harness.Model(name, lambda context, act=act: Unruly(context, act), default=False)
        for name, act in ACTS.items()
    ]
