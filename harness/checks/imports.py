"""No heavy import at load: every command loads every installed plugin, so each must load at once."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from harness.checks.outcome import Fault

# A count of modules is the same on every machine, which a time is not. numpy has about 90 and torch 700.
HEAVY_MODULES = 30
# A file is loaded only when it is named, and a competition has imported these by then.
FREE_IN_A_FILE = ("numpy", "pandas", "pyarrow", "scipy")

# In a process of its own, since this one has imported the heavy libraries already.
PROBE = """
import json, sys
from pathlib import Path
origin, sys.path[:] = sys.argv[1], sys.argv[2:]
from harness.plugin.importing import import_file, import_package
from harness.plugin.registry import Registry
before = set(sys.modules)
Registry().load("", lambda: import_file(Path(origin)) if Path(origin).is_absolute() else import_package(origin))
print()
print(json.dumps(sorted(set(sys.modules) - before)))
"""


def check_light(origin: str) -> None:
    """`origin` is the plugin's file or module."""
    command = [sys.executable, "-P", "-c", PROBE, origin, *sys.path]
    printed = subprocess.run(command, capture_output=True, check=True, stdin=subprocess.DEVNULL).stdout
    counts = Counter(name.partition(".")[0] for name in json.loads(printed.splitlines()[-1]))
    free = {"harness", *sys.stdlib_module_names, *(FREE_IN_A_FILE if Path(origin).is_absolute() else ())}
    if heavy := [name for name, count in counts.most_common() if count >= HEAVY_MODULES and name not in free]:
        raise Fault(
            f"Loading it imports {', '.join(heavy)}, which slows every command that loads it. Import inside the "
            'factory, or move the code to another module and give the factory as "module:name".'
        )
