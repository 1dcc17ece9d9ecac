"""The tables that set the classic algorithms side by side, from tiny inputs to large ones."""

from contest import THRUST, Entrant, Problem, Result
from machine import Machine
from primitives_gpu import measure, speed_up, time_cell
from report import Table, power

SIZES = [2**k - less for k in sorted([*range(8, 29, 2), 15, 17, 19]) for less in (3, 0)]
JUDGE = Entrant("CUB", timed=False)
ONE_THREAD = Entrant(device="cpu", threads=1)


def wins_from(ours: list[Result], rivals: list[list[Result]]) -> str:
    """The size from which every row is a win over all the rivals."""
    start = "never"
    for size, *row in reversed(list(zip(SIZES, ours, *rivals, strict=True))):
        if any(result.fault for result in row):
            return ""
        if row[0].seconds >= min(rival.seconds for rival in row[1:]):
            break
        start = power(size)
    return start


def ladder(
    machine: Machine,
    table: Table,
    operation: str,
    serial: dict[str, Entrant],
    variants: dict[str, str],
) -> None:
    on_cpu = {**serial, f"CPU, up to {machine.threads} threads": Entrant(device="cpu")}
    on_gpu = {title: Entrant(variant=variant) for title, variant in variants.items()}
    on_gpu |= {"Thrust": THRUST, "GPU, with copies": Entrant(with_copies=True)}
    table.caption = f"{machine.gpu} and {machine.cpu}; uint32; times in microseconds."
    table.header = ["n", *on_cpu, *on_gpu]
    entrants = [JUDGE, *on_cpu.values(), *on_gpu.values()]
    rows = []
    for size in SIZES:
        rows.append(measure(machine, table, Problem(operation, "uint32", size), entrants)[1:])
        table.add(power(size), *map(time_cell, rows[-1]))
    columns = [list(column) for column in zip(*rows, strict=True)]
    for title, rivals in (("one thread", len(serial)), ("the CPU", len(on_cpu))):
        starts = [wins_from(column, columns[:rivals]) for column in columns[len(on_cpu) :]]
        table.add(f"Beats {title} from", *[""] * len(on_cpu), *starts)


def scans(machine: Machine, table: Table) -> None:
    variants = {
        "Naive": "cuda-naive",
        "Work-efficient": "cuda-work-efficient",
        "Single-pass": "cuda-single-pass",
    }
    ladder(machine, table, "scan", {"CPU, 1 thread": ONE_THREAD}, variants)


def compactions(machine: Machine, table: Table) -> None:
    serial = {
        f"CPU, 1 thread, {title}": Entrant("truewarp", f"{machine.isa}-{name}", "cpu", 1)
        for title, name in (("no scan", "direct"), ("with a scan", "scanned"))
    }
    variants = {"Work-efficient": "cuda-work-efficient", "Fused": "cuda-fused"}
    ladder(machine, table, "compact", serial, variants)


def bitonic(machine: Machine, table: Table) -> None:
    table.caption = f"{machine.gpu} and {machine.cpu}; uint32; times in microseconds."
    table.header = ["N", "Serial", "Bitonic", "Sorted", "Speed-up"]
    entrants = [JUDGE, ONE_THREAD, Entrant(variant="cuda-bitonic")]
    for size in (2**k for k in range(2, 25)):
        _, serial, network = measure(machine, table, Problem("sort", "uint32", size), entrants)
        cells = time_cell(serial), time_cell(network), "no" if network.fault else "yes"
        table.add(f"{size:,}", *cells, speed_up(serial, network))
