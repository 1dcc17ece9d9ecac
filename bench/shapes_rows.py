"""The form of the tables of awkward shapes."""

from dataclasses import dataclass

from report import Table, duration, ratio

BUDGET = 0.1  # seconds for each way of doing a row


@dataclass
class Rival:
    """The fastest peer."""

    name: str
    seconds: float
    agrees: bool


def open_table(table: Table, caption: str) -> None:
    table.caption = caption
    table.header = ["Work", "truewarp", "Peer", "Its time", "Speed-up", "Chosen"]


def add_row(table: Table, title: str, seconds: float, rival: Rival, choice: str) -> None:
    reason = f"{title}: {rival.name} disagrees"
    speed_up = table.checked(ratio(rival.seconds / seconds), rival.agrees, reason)
    table.add(
        title, duration(seconds), rival.name, duration(rival.seconds), speed_up, f"`{choice}`"
    )
