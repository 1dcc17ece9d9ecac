"""Times every variant and setting on a workload, beside the cost model's prediction."""

import argparse
import re
from pathlib import Path

import numpy as np

from edit_workloads import WORKLOADS
from library import DEVICES, MODES, UNSUPPORTED, Context, EditCall, LibraryError
from sweeping import settings
from timing import median_seconds


def sweep(arguments: argparse.Namespace, name: str) -> None:
    pairs = WORKLOADS[name].make()
    with Context(arguments.build, arguments.device, arguments.threads) as context:
        call = EditCall(
            context, pairs.queries, pairs.targets, arguments.mode, arguments.device == "cuda"
        )
        call()
        expected = call.take_distances()
        wanted = [s for s in settings(context.variants("edit")) if re.search(arguments.match, s)]
        for setting in [None, *wanted]:
            context.force("edit", setting)
            try:
                seconds = median_seconds(call, arguments.seconds)
            except LibraryError as error:
                if error.status != UNSUPPORTED:
                    raise
                continue
            steps = context.steps()
            if not np.array_equal(call.take_distances(), expected):
                raise SystemExit(f"{name}: {setting} disagrees with the planner's choice")
            predicted = sum(step.predicted_seconds for step in steps)
            chosen = max(steps, key=lambda step: (step.is_variant, step.seconds))
            label = setting or f"planner: {chosen.name}"
            print(f"{name}\t{label}\t{1e3 * predicted:.3f}\t{1e3 * seconds:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="+", choices=list(WORKLOADS))
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--device", choices=list(DEVICES)[1:], default="cpu")
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--mode", choices=list(MODES), default="global")
    parser.add_argument("--match", default="^(?!reference)", help="a pattern for the settings")
    parser.add_argument("--seconds", type=float, default=0.1, help="to spend on each")
    arguments = parser.parse_args()
    print("workload\tsetting\tpredicted_ms\ttaken_ms")
    for name in arguments.workloads:
        sweep(arguments, name)


if __name__ == "__main__":
    main()
