"""The charts and the README's figures follow the benchmark's tables. This needs no Matplotlib."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "bench"))

import headline
from pages import README, PageError, Row, chart_path, digest, read_tables
from report import FAILED, Table
from study_curves import studies

STALE = "is not that of the tables: run bench/charts.py"


class Charts(unittest.TestCase):
    def setUp(self):
        self.tables = read_tables()

    def drop(self, key, cell):
        self.tables[key].rows = [row for row in self.tables[key].rows if cell not in row]

    def shapes(self, *speed_ups):
        header = ["Work", "truewarp", "Peer", "Its time", "Speed-up", "Chosen"]
        rows = [
            [f"Search: at {cell}", "1 ms", "edlib 1.3: `NW`", "1 ms", cell, ""]
            for cell in speed_ups
        ]
        rows.append(["Without a peer", "1 ms", "", "", "", ""])
        caption = "One thread of Some(R) CPU (avx2); edlib 1.3."
        self.tables["shapes-cpu"] = Table("shapes-cpu", caption, header, rows)
        return headline.sections(self.tables)[1]

    def test_nothing_is_stale(self):
        contents = {"speed": headline.sections(self.tables), **studies(self.tables)}
        for name, content in contents.items():
            is_fresh = digest(content) in chart_path(name).read_text("utf-8")
            self.assertTrue(is_fresh, f"the chart {name} {STALE}")
        is_fresh = headline.figures(self.tables).markdown() in README.read_text("utf-8")
        self.assertTrue(is_fresh, f"the README's table {STALE}")

    def test_every_operation_has_a_line_on_each_device(self):
        gpu, cpu = (
            [line.standing.operation for line in section.lines]
            for section in headline.sections(self.tables)
        )
        self.assertEqual((gpu, len(gpu)), (cpu, 8))

    def test_figures_are_read_in_plain_units(self):
        cells = {"2^10-3": 1021, "1,440": 1440, "500 ms": 0.5, "2.5 G": 2.5e9, "0.83x": 0.83}
        cells |= {"4.1e-07": 4.1e-7, "12.75 ± 0.02": 12.75, "4.67 s": 4.67}
        for cell, number in cells.items():
            self.assertEqual(Row(Table("t", header=["a"]), [cell]).number("a"), number)

    def test_a_loss_is_found(self):
        loss = self.shapes("2.00x", "0.001x").losses[0].standing
        self.assertEqual((loss.operation, loss.work), ("Search", "at 0.001x"))
        self.assertEqual((loss.peer, loss.hardware), ("edlib", "Some CPU (avx2)"))

    def test_of_many_losses_the_worst_are_shown(self):
        section = self.shapes(*(f"0.00{digit}x" for digit in "987654321"))
        shown = [line.standing.speed_up for line in section.losses]
        self.assertEqual(shown, [n / 1000 for n in range(1, headline.MOST_LOSSES + 1)])
        self.assertIn(f"the worst {headline.MOST_LOSSES}", section.verdict)

    def test_a_missing_row_is_named(self):
        self.drop("pairs-gpu", "Patch of 1 million")
        with self.assertRaisesRegex(PageError, "pairs-gpu has no row for 'Patch of 1 million'"):
            headline.figures(self.tables)
        self.drop("pairs-study", "Recycled")
        with self.assertRaisesRegex(PageError, "pairs-study has no row with 'Recycled'"):
            studies(self.tables)

    def test_a_missing_column_or_table_is_named(self):
        header = self.tables["scan-gpu"].header
        header[header.index("Speed-up")] = "Gain"
        with self.assertRaisesRegex(PageError, "scan-gpu has no column 'Speed-up'"):
            headline.sections(self.tables)
        del self.tables["bitonic-study"]
        with self.assertRaisesRegex(PageError, "no page has the table bitonic-study"):
            studies(self.tables)

    def test_a_failed_row_is_not_passed_over(self):
        with self.assertRaisesRegex(PageError, "shapes-cpu has failed"):
            self.shapes(FAILED)


if __name__ == "__main__":
    unittest.main()
