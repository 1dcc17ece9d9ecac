"""Draws the charts, and writes the README's figures, from the tables on the manual's pages."""

import headline
from headline_chart import draw_headline
from pages import README, PageError, read_tables, write_table
from study_chart import draw_study
from study_curves import studies


def redraw() -> None:
    tables = read_tables()
    draw_headline(headline.sections(tables))
    for key, study in studies(tables).items():
        draw_study(key, study)
    write_table([README], headline.figures(tables))


if __name__ == "__main__":
    try:
        redraw()
    except PageError as error:
        raise SystemExit(f"charts: {error}") from None
