"""Times every GPU variant and setting of an operation, beside the model's prediction and CUB."""

import argparse
import itertools
import re
import sys
from pathlib import Path

from contest import CUB, PLANNED, SEGMENTED_RADIX, Entrant, Problem, Result, compare, hold
from library import Context
from native import OPERATIONS, PATTERNS
from primitives_gpu import describe, speed_up
from report import power
from sweeping import settings


def size(text: str) -> int:
    """1000, 2^20 or 2^20-3."""
    parts = re.fullmatch(r"2\^(\d+)([-+]\d+)?", text)
    count = 2 ** int(parts[1]) + int(parts[2] or 0) if parts else int(text)
    if not 0 < count < 2**31:
        raise argparse.ArgumentTypeError("a size must be from 1 to 2^31-1")
    return count


def lengths(text: str) -> str:
    if not re.fullmatch(r"skewed|(\d+-)?[1-9]\d*", text):
        raise argparse.ArgumentTypeError("give a length, a range such as 1-512, or skewed")
    return text


def line(entrant: Entrant, result: Result, cub: Result) -> str:
    label = entrant.variant or (
        f"planner: {result.choice}" if entrant == PLANNED else entrant.library
    )
    if result.fault:
        return f"{label}\t\t\t\t{result.fault}"
    predicted = f"{1e6 * result.predicted_seconds:.1f}" if result.choice else ""
    return f"{label}\t{predicted}\t{1e6 * result.seconds:.1f}\t{speed_up(cub, result)}\tok"


def sweep(build: Path, problem: Problem, variants: list[Entrant]) -> bool:
    """Whether all went well. The CPU sets the answer where CUB cannot."""
    peers = [CUB, SEGMENTED_RADIX] if problem.segments else [CUB]
    peers = peers if problem.in_cub else []
    entrants = [*peers, PLANNED, *variants]
    if problem.sums_floats or not peers:
        entrants.insert(0, Entrant(device="cpu", timed=False))
    results = dict(zip(entrants, compare(build, problem, entrants), strict=True))
    print(f"# {problem.operation} {power(problem.count)}: {describe(problem)}")
    timed_peers = [results[peer] for peer in peers if not results[peer].fault]
    cub = min(timed_peers, key=lambda result: result.seconds, default=Result(fault="no peer"))
    for entrant, result in results.items():
        if (entrant.timed or result.fault) and not result.unsupported:
            print(line(entrant, result, cub), flush=True)
    return all(result.unsupported or not result.fault for result in results.values())


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operation", choices=OPERATIONS)
    parser.add_argument("sizes", nargs="+", type=size, help=size.__doc__)
    types = ["uint32", "uint64", "float32", "float64"]
    parser.add_argument("--types", nargs="+", choices=types, default=["uint32"])
    parser.add_argument("--patterns", nargs="+", choices=PATTERNS, default=["random"])
    parser.add_argument("--values", nargs="+", type=int, choices=[0, 4, 8], default=[0])
    parser.add_argument("--segments", nargs="+", type=lengths, default=[""])
    parser.add_argument("--match", default="", help="a pattern for the settings")
    parser.add_argument(
        "--once",
        metavar="SETTING",
        help="make one call, in this process, for a profiler: a setting, 'planner' or 'CUB'",
    )
    parser.add_argument("--build", type=Path, default=Path("build"))
    arguments = parser.parse_args()
    if any(arguments.values) and arguments.operation != "sort":
        parser.error("only a sort takes values")
    if any(arguments.segments) and arguments.operation == "compact":
        parser.error("a compaction has no segments")
    return arguments


def main() -> None:
    arguments = parse()
    axes = [
        getattr(arguments, axis) for axis in ("types", "sizes", "patterns", "values", "segments")
    ]
    problems = [Problem(arguments.operation, *choice) for choice in itertools.product(*axes)]
    if arguments.once:
        named = {"planner": PLANNED, "CUB": CUB}
        entrant = named.get(arguments.once, Entrant(variant=arguments.once))
        faults = [hold(arguments.build, problem, [entrant], 0)[0].fault for problem in problems]
        sys.exit(max(faults) or 0)
    with Context(arguments.build, "cuda") as context:
        names = settings(context.variants(arguments.operation))
        variants = [Entrant(variant=name) for name in names if re.search(arguments.match, name)]
    print("setting\tpredicted_us\ttaken_us\tagainst_cub\tcheck")
    passed = [sweep(arguments.build, problem, variants) for problem in problems]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
