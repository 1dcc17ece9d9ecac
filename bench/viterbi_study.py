"""The serial decoder, the matrix products and the planner's choice, from 2 states to 4,096.

Their speeds lie far apart, so each decodes as many of a job's first steps as suit it.
"""

from library import Context
from machine import Machine
from report import Table, rate
from viterbi_calls import Job, ViterbiCall
from viterbi_trials import Judge, Result, measure
from viterbi_workloads import dense

STATES = [2**k for k in range(1, 13)]
SCORES = {1: 2**22, 512: 2**25}  # in a job of so many sequences
PRODUCT_STEPS = 512
SERIAL_UPDATES = 2**24
SERIAL_STEPS = 16  # at least
CHECKED_UPDATES = 1e9
BUDGET = 0.03


def rate_cell(table: Table, judge: Judge, ours: Result | str) -> str:
    if isinstance(ours, str):
        return ours
    return judge.checked(table, rate(judge.job.updates / ours.seconds), ours)


def serial_cell(machine: Machine, table: Table, job: Job) -> str:
    part = job[:1, : max(SERIAL_UPDATES // job.states**2, SERIAL_STEPS)]
    with Context(machine.build, "cpu", 1) as context:
        ours = measure(table, ViterbiCall(context, part), "reference", BUDGET)
    return rate_cell(table, Judge(machine, part, CHECKED_UPDATES), ours)


def gpu_cells(machine: Machine, table: Table, gpu: Context, job: Job) -> list[str]:
    part = job[:, :PRODUCT_STEPS] if job.length > PRODUCT_STEPS else job
    call = ViterbiCall(gpu, part, on_gpu=True)
    products = [measure(table, call, name, BUDGET) for name in ("cuda-global", "cuda-product")]
    planned = measure(table, ViterbiCall(gpu, job, on_gpu=True), None, BUDGET)
    gpu.free_gpu_memory()
    judge = Judge(machine, part, CHECKED_UPDATES)
    cells = [rate_cell(table, judge, product) for product in products]
    judge = judge if part is job else Judge(machine, job, CHECKED_UPDATES)
    choice = "" if isinstance(planned, str) else planned.choice
    return [*cells, rate_cell(table, judge, planned), choice]


def study(machine: Machine, table: Table) -> None:
    table.caption = (
        f"{machine.gpu}, and for the serial decoder one thread of {machine.cpu}; "
        "float32 scores; updates a second."
    )
    table.header = ["Sequences", "States", "Steps", "Serial", "Product in global memory"]
    table.header += ["Product in shared memory", "Planner", "Chosen"]
    serial: dict[int, str] = {}  # it takes one sequence after another, so a batch is no faster
    with Context(machine.build, "cuda") as context:
        for sequences, scores in SCORES.items():
            for states in STATES:
                job = dense(sequences, scores // (sequences * states), states, "float32")
                if states not in serial:
                    serial[states] = serial_cell(machine, table, job)
                shape = f"{sequences}", f"{states:,}", f"{job.length:,}"
                table.add(*shape, serial[states], *gpu_cells(machine, table, context, job))
