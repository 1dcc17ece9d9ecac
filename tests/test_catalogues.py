"""Catalogues as text, FITS and .npy: read as meant, or refused with the cause."""

import gzip
import json
import unittest
from decimal import Decimal

import numpy as np

import fits
from arrays import npy
from command import CommandTest, resavings, truewarp

# Exact in float16, so that every type holds the same points.
RA = np.array([10.5, 20.25, 350, 181.75, 3, 77.5])
DEC = np.array([-5.5, 0.25, 45.125, -61, 12.75, 33.5])
W = np.array([1, 0.5, 2, -0.25, 0, 3])
PATCH = np.array([7, 7, -3, -3, 12, 12])
COUNT = ["wtheta", "--device=cpu", "--bins=lin:0:180:499"]
MANY = 1100  # rows, after which plain ones take a quicker way


def table(header, row, ra=RA, dec=DEC, mark="."):
    points = enumerate(zip(ra, dec, W, PATCH, strict=True))
    rows = "".join(row.format(i=i, ra=r, dec=d, w=w, p=p) + "\n" for i, (r, d, w, p) in points)
    return (header and header + "\n") + rows.replace(".", mark)


def fits_file(columns=None, **keywords):
    return fits.primary() + fits.binary_table(columns or {"RA": RA, "DEC": DEC}, **keywords)


CLEAN = table("ra dec w patch", "{ra} {dec} {w} {p}")


class CatalogueTest(CommandTest):
    def assert_read(self, content, *arguments, like=(), warning=None, name="in"):
        """It gives the counts that the clean file gives with the arguments `like`."""
        with self.subTest(content[:100]):
            clean = truewarp(*COUNT, "-", *like, stdin=CLEAN.encode())
            result = truewarp(*COUNT, self.file(name, content), *arguments)
            self.assertEqual((result.returncode, result.stdout), (0, clean.stdout), result.stderr)
            if warning is None:
                self.assertEqual(result.stderr, clean.stderr)
            else:
                self.assertIn(warning, result.stderr.decode())

    def assert_weighted(self, content, column, *arguments):
        self.assert_read(content, "--weights", column, *arguments, like=["--weights=w"])

    def assert_unread(self, content, cause, *arguments, name="in"):
        with self.subTest(content[:100]):
            self.assert_refused([*COUNT, self.file(name, content), *arguments], name, cause)


class Text(CatalogueTest):
    def test_clean(self):
        ra, dec = np.radians(RA), np.radians(DEC)
        points = np.column_stack([np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)])
        pairs = np.triu_indices(len(RA), 1)
        angles = np.degrees(np.arccos((points @ points.T)[pairs]))
        found = np.array(self.rows(*COUNT, self.file("in", CLEAN), "--weights=w"), float)
        for column, weights in (2, None), (3, np.outer(W, W)[pairs]):
            expected = np.histogram(angles, 499, (0, 180), weights=weights)[0]
            np.testing.assert_array_equal(found[:, column], expected)

    def test_resaved(self):
        for _, data in resavings(table("dec,ra", "{dec},{ra}")):
            self.assert_read(data)

    def test_separators(self):
        for gap in [" ", "   ", "\t", " \t", ",", ", ", ";", " | "]:
            self.assert_read(table("", "{ra}" + gap + "{dec}"))
            for header in ["dec" + gap + "ra", "#dec" + gap + "ra", "# dec ra", "# dec, ra"]:
                self.assert_read(table(header, "{dec}" + gap + "{ra}"))

    def test_decimal_commas(self):
        for row in ["{ra};{dec}", "{ra}\t{dec}", "{ra} {dec}", '"{ra}","{dec}"']:
            self.assert_read(table("", row, mark=","))
        self.assert_weighted(table("W;Dec;RA", "{w};{dec};{ra}", mark=","), "w")
        self.assert_unread("ra;dec;w\n1,5;2;1.200\n", "one decimal mark", "--weights=w")
        self.assert_unread("ra,dec\n1,5,2,5\n", "line 2: '1,5,2,5' has 4 cells, but line 1 has 2")

    def test_spellings_of_numbers(self):
        self.assert_read(table("", "{ra:+.18e} {dec:.30f}"))
        self.assert_read(table("", "{ra:E} {dec:E}").replace("E", "D"))
        self.assert_read(table("", "{ra}\u00a0,{dec}").replace("-", "\u2212"))

    def test_numbers_round_to_the_nearest(self):
        """Near the middle between two doubles. Only equal points are closer than 1e-20 degrees."""
        near = np.random.default_rng(1).uniform(0.001, 0.002, 2000)
        texts = [f"{Decimal(x) + Decimal(np.spacing(x)) / 2:.18e}" for x in near]
        first = self.file("text", "".join(f"{text[:-1]}0{text[-1]} 0\n" for text in texts))
        second = self.file("array", npy([[float(text), 0] for text in texts]))
        rows = self.rows(*COUNT[:2], first, "--data2", second, "--bins=lin:0:1e-20:1")
        self.assertEqual(rows[0][2], "2000")

    def test_numbers_of_every_length(self):
        random = np.random.default_rng(2)
        sizes = random.uniform(1, 10, 4000) * 10.0 ** random.integers(-9, 2, 4000)
        texts = [f"{size:.{i % 19}{'ef'[i % 2]}}" for i, size in enumerate(sizes)]
        texts += ["9007199254740993", "9999999999999999999", "0.0", "-0.5", "1.00000000"]
        files = "".join(f"0 0 {text}\n" for text in texts), npy([[0, 0, float(t)] for t in texts])
        digests = []
        for content in files:
            saved = self.folder / "saved"
            truewarp(*COUNT, self.file("in", content), "--weights=3", "--save-counts", saved)
            digests.append(json.loads(saved.read_text())["catalogues"]["data"]["weights"])
            saved.unlink()
        self.assertEqual(*digests)

    def test_aligned_tables(self):
        """Names with a space or beyond ASCII, and an empty cell, do not shift the columns."""
        rule = "----- ---- ------- -------"
        row = "\u03b1 C {i}      {dec:7} {ra:7}"
        names = " name note     dec      ra"
        self.assert_read(table(f"{names}\n{rule}", row))
        self.assert_read(table(f"{rule}\n{names}\n{rule}", row) + rule)
        units = f"{'arcmin':>18}{'deg':>8}"
        self.assert_read(table(f"{names}\n{units}\n{rule}", row, dec=DEC * 60))
        frame = "+---+---+"
        self.assert_read(table(f"{frame}\n| dec | ra |\n{frame}", "| {dec} | {ra} |") + frame)

    def test_ipac(self):
        names = "|name |    dec|     ra|    w|\n|char | double| double| real|"
        nulls = "\n|null |   null|   null|  -99|"
        row = " NGC {i} {dec:7} {ra:7} {w:5} "
        keywords = "\\ A survey\n" + "\\EQUINOX = 2000\n" * 60
        for header in names, keywords + names, names + "\n|     |       |       |     |" + nulls:
            self.assert_weighted(table(header, row), "w")
        self.assert_read(table("|--dec--|--ra---|\n|-double|-double|", " {dec:7} {ra:7}"))
        text = table(names + "\n|     | arcmin|    deg|     |" + nulls, row, dec=DEC * 60)
        for _, data in resavings(text):
            self.assert_weighted(data, "4")
        cause = "line 5: the weight '-99' is a missing value"
        self.assert_unread(text.replace("  1.0 ", "  -99 "), cause, "--weights=w")

    def test_last_row_cut_short(self):
        whole = "ra,dec\n" + "10.125,20.375\n" * 100
        self.rows(*COUNT, self.file("in", whole[:-1]))
        self.rows(*COUNT, self.file("in", whole + "1,2\n"))
        for cut in range(2, 14):
            result = truewarp(*COUNT, self.file("in", whole[:-cut]))
            self.assertIn(b"line 101: ", result.stderr)
            self.assertEqual(result.returncode == 0, b"may be truncated" in result.stderr)

    def test_what_programs_write(self):
        for header, row in [
            (",dec,ra", "{i},{dec},{ra}"),
            ('"","dec","ra"', '"{i}","{dec}","{ra}"'),
            ("dec,ra,,\n,,,", "{dec},{ra},,\n,,,"),
            ("dec,ra", "{dec},{ra},"),
            ("name,dec,z,ra", 'NGC 1 {i},{dec},,{ra}\n"","",""'),
            ("name,dec,ra", '"a, ""b""\n\n# c",{dec},{ra}'),
            ("name,dec,ra", '5" disc,{dec},{ra}'),
            ("name\tz\tdec\tra", '"a b"\t\t{dec}\t{ra}'),
            ("#  name  z  dec  ra", '  "NGC {i}"  ""  {dec}  {ra}  '),
            ("# dec ra\n# a note", "{dec} {ra} # checked\n# 1 2"),
            ("# columns: dec ra", "{dec} {ra}"),
            ("sep=;\ndec;ra", "{dec};{ra}"),
            ("| dec | ra |\n|---|---|", "| {dec} | {ra} |"),
            ("# my galaxies", "{ra} {dec}"),
            ("# my own galaxies, seen for 2 hours", "{ra} {dec}"),
            ("# RA and Dec of stars\nGalaxies of the south\n\ndec,ra", "{dec},{ra}"),
        ]:
            self.assert_read(table(header, row))

    def test_rows_below_the_head(self):
        rows = "ra,dec\n" + "1,2\n" * 200
        self.assertEqual(self.rows(*COUNT, self.file("in", rows))[0][2], "19900")
        self.assert_unread(rows + "1,x\n", "line 202: the declination 'x' is not a number")

    def test_doubts(self):
        for header, row, warning in [
            ("Survey 2024 release 3\nra dec", "{ra} {dec}", "line 1: 'Survey 2024 release 3' is"),
            ("Galaxies", "{ra},{dec}", "taken as a title"),
            ("# x y z", "{ra} {dec} 1", "first two columns"),
            ("# RA and Dec", "{ra} {dec} 1", "first two columns"),
            ("# in radians\nra dec", "{ra} {dec}", "speaks of another unit"),
            ("# RA in hours\nra dec", "{ra} {dec}", "speaks of another unit"),
            ("# lat lon", "{ra} {dec}", "first two columns"),
        ]:
            self.assert_read(table(header, row), warning=warning)
        numbered = "".join(f"{i} 5 5\n" for i in range(20))
        for text, warning in (numbered, b"number the rows"), ("0,1\n5,5\n", b"header of pandas"):
            self.assertIn(warning, truewarp(*COUNT, self.file("in", text)).stderr)

    def test_no_row_is_taken_for_a_title(self):
        for first in ["NA,NA", "#N/A,#N/A", "x,2", "1,x", "1,", "--,--", "12:30:00,-10:00:00", "7"]:
            self.assert_unread(table(first, "{ra},{dec}"), "line 1")
        self.assert_unread(table("ra,dec\nx,y", "{ra},{dec}"), "line 2")
        self.assert_unread(table("1,2\nra,dec", "{ra},{dec}"), "line 1: '1,2' is above the header")

    def test_faulty_rows(self):
        for row, cause in [
            ("a,1", "'a,1' has 2 cells"),
            ("a,b,1,2", "'a,b,1,2' has 4 cells"),
            ("Total,1,2", "'Total' starts a row that is not a point"),
            ("a,,2", "the right ascension '' is a missing value"),
            ("a,0x10,2", "the right ascension '0x10' is not a number"),
            ("a,12:30:00.5,2", "the right ascension '12:30:00.5' is sexagesimal"),
            ("a,1,-10 20 30", "the declination '-10 20 30' is sexagesimal"),
            ("a,12h30m,2", "the right ascension '12h30m' is sexagesimal"),
            ('"a,1,2', "a quote is not closed"),
            ('"a,1,2\n"b",1,2', "a quote is not closed"),
        ]:
            for above in 1, MANY:
                text = "name,ra,dec\n" + "a,1,2\n" * above + f"{row}\na,1,2\n"
                self.assert_unread(text, f"line {above + 2}: {cause}")

    def test_later_rows(self):
        points = np.random.default_rng(3).uniform(-90, 90, (MANY + 200, 3)).round(4)
        counts = self.rows(*COUNT, self.file("array", npy(points)), "--weights=3")
        for header, row, mark in [
            ("ra,dec,w", "{0},{1} , {2:.18e}", "."),
            ("w id dec ra", " {2:+}\t'x1'  {1:.12f} {0} ", "."),
            ("ra dec w", "{0} {1} {2:.30f} # 1 2", "."),
            ("id,ra,note,dec,w,flag", '"a,1","{0}",,"{1}",{2},', "."),
            ("name\tra\tdec\tw", "NGC 1\t{0}\t {1}\t{2}", ","),
        ]:
            text = "".join(row.format(*point) + "\n" for point in points).replace(".", mark)
            path = self.file("in", f"{header}\n{text}")
            self.assertEqual(self.rows(*COUNT, path, "--weights=w"), counts, row)
        marks = f"line {MANY + 2} has a number with a point and line {MANY + 3} one with a comma"
        self.assert_unread("ra;dec\n" + "1;2\n" * MANY + "1.5;2\n1,5;2\n", marks)
        self.assert_unread("ra dec w\n" + "1 2 3\n" * MANY + "1 2 # 3\n", "has 2 cells")

    def test_header_that_lacks_a_name(self):
        text = table(" ra dec", "{i} {ra} {dec}")
        self.assert_unread(text, "has 3 cells, but line 1 has 2")
        self.assert_read(text, "--ra=2", "--dec=3")

    def test_units_in_other_lines(self):
        ecsv = "# %ECSV 1.0\n# ---\n# datatype:\n# - {name: dec, unit: arcmin, datatype: float64}\n"
        for header in [
            ecsv + "# - name: ra\n#   unit: rad\n#   datatype: float64\n# schema: x\ndec ra",
            "dec ra\narcmin [rad]\n--- ---",
            "# dec ra\n# [arcmin] [rad]\n#",
            "dec ra\n# arcmin, rad",
            "#   1 DELTA_J2000  Declination (J2000)  [arcmin]\n#   2 ALPHA_J2000  Ascension  [rad]",
        ]:
            self.assert_read(table(header, "{dec} {ra}", np.radians(RA), DEC * 60))

    def test_a_row_for_each_coordinate(self):
        text = "1 " * 10 + "\n" + "2 " * 10
        self.assert_unread(text, "has only 2 rows, of 10 cells")
        self.rows(*COUNT, self.file("in", text), "--ra=1", "--dec=2")

    def test_not_a_catalogue(self):
        for text in ["", "\n", "# ra dec\n", "ra,dec\n,\n"]:
            self.assert_unread(text, "empty")
        self.assert_unread("1\n2\n", "two or more cells")
        self.assert_unread(b"PK\3\4", "zip archive")
        self.assert_unread("<?xml version='1.0'?>", "VOTable")
        self.assert_unread("SIMP", "truncated, or misnamed", name="in.fits")
        self.assert_unread(gzip.compress(CLEAN.encode())[:-9], "truncated")
        self.assert_unread("1 " * 600_000, "longer than the limit")


class Columns(CatalogueTest):
    def test_usual_names(self):
        for ra, dec in [
            ("RA", "DE"),
            ("ra_deg", "dec_deg"),
            ("RAdeg", "DEdeg"),
            ("RAJ2000", "DECJ2000"),
            ("_RAJ2000", "_DEJ2000"),
            ("RA_ICRS", "DE_ICRS"),
            ("ALPHA_J2000", "DELTA_J2000"),
            ("Right Ascension", "Declination"),
            ("R.A. (J2000)", "Decl. (J2000, deg)"),
            ("coord.ra", "coord.dec"),
        ]:
            self.assert_read(table(f"e_RA;{dec};rad;{ra};ra_err", "1;{dec};1;{ra};1"))
        self.assert_read(table("delta dec alpha ra", "1 {dec} 1 {ra}"))

    def test_chosen(self):
        text = table("y x X ra", "{dec} {ra} {w} 1")
        self.assert_weighted(text, "X", "--ra=x", "--dec=Y")
        self.assert_weighted(text, "3", "--ra=col2", "--dec=1")
        text = table("# ra_deg dec_deg weight(rounded to 1e-6)", "{ra} {dec} {w}")
        self.assert_weighted(text, "weight")

    def test_unclear(self):
        self.assert_unread("RAJ2000 dec _RAJ2000\n1 2 1\n", "'RAJ2000' (1), '_RAJ2000' (3)")
        self.assert_unread("x,y\n1,2\n", "choose with --ra among 'x' (1), 'y' (2)")
        self.assert_unread("# ra y\n1 2\n", "choose with --dec")
        self.assert_unread("ra dec\n1 2\n", "its columns are 'ra' (1), 'dec' (2)", "--weights=w")
        self.assert_unread("1 2\n", "it has 2 without names", "--weights=3")
        self.assert_unread("1 2\n", "both coordinates", "--ra=2")

    def test_units(self):
        radians = np.radians(RA), np.radians(DEC)
        for header in ["ra_rad dec_rad", "RA [rad] Dec [rad]", "# RA (Radians) Dec (Radians)"]:
            self.assert_read(table(header, "{ra} {dec}", *radians))
        self.assert_read(table("ra_deg dec_deg", "{ra} {dec}", *radians), "--unit=rad")
        self.assert_read(table("x/rad y/rad", "{ra} {dec}", *radians), "--ra=1", "--dec=2")
        self.assert_read(table("RA (h),Dec", "{ra},{dec}", RA / 15))
        self.assert_read(table("", "{ra},{dec}", RA / 15), "--unit=hourangle")
        self.assert_unread("ra_rad dec\n1 1\n", "the declination has no unit")
        self.assert_unread("ra[pix] dec[pix]\n1 1\n", "the unit 'pix'")
        self.assert_unread("RA (hms),Dec (dms)\n123000,101500\n", "sexagesimal")

    def test_impossible_values(self):
        for point, cause in [
            ([np.nan, 0, 1, 0], "the right ascension is NaN"),
            ([0, -np.inf, 1, 0], "the declination is NaN, infinite"),
            ([0, 100, 1, 0], "the declination 100 is outside [-90, 90]"),
            ([0, -90.000001, 1, 0], "the declination -90.000001 is outside"),
            ([0, 0, -2e100, 0], "the weight -2e+100 is beyond"),
            ([0, 0, 1, 0.5], "the patch 0.5 is not a whole number"),
            ([0, 0, 1, 1e30], "the patch 1e+30 is beyond"),
        ]:
            points = np.array([[1, 2, 1, 1], point], float)
            text = "\n".join(" ".join(map(str, row)) for row in points)
            named = dict(zip(["ra", "dec", "w", "p"], points.T, strict=True))
            arguments = ["--weights=3", "--patches=col4", "--randoms", self.file("randoms", CLEAN)]
            self.assert_unread(text, "line 2: " + cause, *arguments)
            self.assert_unread(npy(points), "row 2: " + cause, *arguments)
            self.assert_unread(fits_file(named), "row 2: " + cause, *arguments)

    def test_poles_in_radians(self):
        poles = np.array([[0, np.pi / 2], [0, -np.pi / 2]])
        for content in [npy(poles), npy(poles.astype("f4")), "0 1.5707964\n0 -1.5707964\n"]:
            self.assertEqual(self.rows(*COUNT, self.file("in", content), "--unit=rad")[-1][2], "1")
        self.assert_unread("0 1.571\n", "outside", "--unit=rad")

    def test_patches(self):
        jackknife = ["--randoms", self.file("randoms", CLEAN), "--patches=patch"]
        columns = {"ra": RA, "dec": DEC, "patch": PATCH}
        for content in [
            table("patch,ra,dec", "{p}.0,{ra},{dec}"),
            fits_file(columns),
            npy(np.rec.fromarrays(columns.values(), names=list(columns))),
        ]:
            self.assert_read(content, *jackknife, like=jackknife)


class Fits(CatalogueTest):
    def test_types(self):
        others = {"name": np.array([b"abc"] * 6), "flux": np.full((6, 3), np.nan)}
        for dtype in "f4", "f8":
            columns = {"W": W.astype(dtype), "DEC": DEC.astype(dtype), "RA": RA.astype(dtype)}
            self.assert_weighted(fits_file(others | columns), "w")
        for dtype in "i2", "i4", "i8":
            columns = {"RA": (RA * 4 - 400).astype(dtype), "DEC": (DEC * 8).astype(dtype)}
            self.assert_read(fits_file(columns, TSCAL1=0.25, TZERO1=100, TSCAL2=0.125))
        self.assert_read(fits.primary() + fits.ascii_table({"DEC": DEC, "RA": RA}))

    def test_first_table(self):
        preamble = fits.binary_table({"cards": [b"x"]}, EXTNAME="LDAC_IMHEAD")
        tables = fits.binary_table({"RA": RA, "DEC": DEC}) + fits.binary_table({"RA": DEC})
        self.assert_read(fits.primary(5000) + fits.image() + preamble + tables)
        self.assert_unread(fits.primary(5000) + fits.image(), "has no table")

    def test_any_source(self):
        self.assert_read(gzip.compress(fits_file()))
        for name in ["a[1].fits", "a.fits[RA>100]", "a.fits+2", "a(b)", "a.gz", "a "]:
            self.assert_read(fits_file(), name=name)
        clean = self.rows(*COUNT, self.file("in", CLEAN))
        for path in "-", "/dev/stdin":
            self.assertEqual(self.rows(*COUNT, path, stdin=fits_file()), clean)

    def test_many_blocks(self):
        dec = np.zeros(50_000)
        dec[43_210] = 91
        self.assert_unread(fits_file({"RA": dec, "DEC": dec}), "row 43211: the declination 91")

    def test_units(self):
        for unit, degrees in [("deg", 1), ("rad", 180 / np.pi), ("arcsec", 1 / 3600)]:
            columns = {"RA": RA / degrees, "DEC": DEC / degrees}
            self.assert_read(fits_file(columns, TUNIT1=unit, TUNIT2=unit.upper()))
        columns = {"RA": RA / 15, "DEC": DEC * 60}
        self.assert_read(fits_file(columns, TUNIT1="hourangle", TUNIT2="arcmin"))
        self.assert_unread(fits_file(TUNIT1="pixel"), "the unit 'pixel'")
        self.assert_read(fits_file(TUNIT1="pixel"), "--unit=deg")

    def test_nulls(self):
        columns = {"RA": [1, -99], "DEC": [1, 1]}
        cause = "row 2: the right ascension is NaN, infinite or null"
        self.assert_unread(fits_file(columns, TNULL1=-99), cause)
        self.assert_unread(fits.primary() + fits.ascii_table(columns, TNULL1=f"{-99:12}"), cause)
        blank = fits.ascii_table({"RA": [0, ""], "DEC": [0, 0]})
        self.assert_unread(fits.primary() + blank, cause)

    def test_other_columns(self):
        for values, cause in [
            ([b"12:30:00"], "text (if it is sexagesimal"),
            ([[1.0, 2.0]], "an array in each row"),
            ([True], "logical values"),
            (np.ones(1, "c8"), "complex numbers"),
        ]:
            self.assert_unread(fits_file({"RA": values, "DEC": [1.0]}), "'RA' holds " + cause)
        self.assert_unread(fits_file(TFORM1="1PD(9)"), "an array in each row")
        self.assert_unread(fits_file({"RA": RA[:0], "DEC": DEC[:0]}), "empty")

    def test_number_of_columns(self):
        self.assert_read(fits_file({f"C{i}": W for i in range(997)} | {"RA": RA, "DEC": DEC}))
        for count in 1000, 2**31 - 1:
            wide = fits.primary(5000) + fits.image() + fits.binary_table({"RA": RA}, TFIELDS=count)
            for content in fits_file(TFIELDS=count), wide, gzip.compress(wide):
                self.assert_unread(content, "more than the 999 columns")

    def test_faulty_sizes(self):
        """After such a card, cfitsio goes on with a number of columns that it has not read."""
        for make in fits.binary_table, fits.ascii_table:
            for keyword in "NAXIS1", "NAXIS2", "PCOUNT":
                for value in -1, "many", 1.5, 2**64:
                    content = fits.primary() + make({"RA": RA, "DEC": DEC}, **{keyword: value})
                    self.assert_unread(content, f"damaged: '{keyword}")

    def test_truncated(self):
        whole = fits_file()
        for size in [8, 100, 2880, 3000, 5760, 5800, len(whole) - 1]:
            self.assert_unread(whole[:size], "truncated")
            self.assert_unread(gzip.compress(whole[:size]), "truncated")
        for rows in [1000, 2 * 10**9, 2**60, 2**63 - 1]:
            self.assert_unread(fits_file(NAXIS2=rows), "truncated")


class Npy(CatalogueTest):
    def test_matrices(self):
        points = np.column_stack([RA, DEC, W])
        for dtype in ["<f8", ">f8", "<f4", ">f2"]:
            for order in "CF":
                self.assert_weighted(npy(np.array(points, dtype, order=order)), "3")
                self.assert_weighted(npy(np.array(points.T, dtype, order=order)), "3")
        self.assert_read(npy((points[:, :2] * 3600).astype(">i4")), "--unit=arcsec")
        self.assert_read(gzip.compress(npy(points[:, ::-1], (2, 0))), "--ra=3", "--dec=2")

    def test_many_blocks(self):
        points = np.zeros((100_000, 2))
        points[87_654, 1] = 91
        for array in points, np.asfortranarray(points):
            self.assert_unread(npy(array), "row 87655: the declination 91")

    def test_named_fields(self):
        others = [("name", "U3"), ("flag", "?"), ("flux", "f4", (2, 3)), ("when", "M8[ns]")]
        for align in False, True:
            fields = [*others, ("dec_rad", ">f8"), ("W", "f2"), ("RA_deg", "<f4")]
            points = np.zeros(6, np.dtype(fields, align=align))
            points["RA_deg"], points["dec_rad"], points["W"] = RA, np.radians(DEC), W
            self.assert_weighted(npy(points), "w")
            for name in "name", "flux", "when":
                self.assert_unread(npy(points), f"field '{name}' is not", "--weights", name)

    def test_other_arrays(self):
        for array, cause in [
            (RA, "two axes"),
            (np.zeros((2, 2, 2)), "two axes"),
            (np.zeros((5, 9)), "more columns than rows"),
            (np.zeros((0, 2)), "empty"),
            (np.zeros((2, 2), complex), "dtype"),
            (np.zeros(2, [("ra", "O")]), "hold objects"),
            (np.zeros(2, [("sky", [("ra", "f8")])]), "nested"),
            (np.zeros((2, 2), [("ra", "f8")]), "one axis"),
        ]:
            self.assert_unread(npy(array), cause)

    def test_truncated(self):
        whole = npy(np.column_stack([RA, DEC]))
        for size in [7, 50, 128, len(whole) - 1]:
            self.assert_unread(whole[:size], "truncated")
        self.assert_unread(whole + whole, "other data follows")
        for rows, cause in (2 * 10**9, "truncated"), (10**12, "limit"):
            self.assert_unread(
                whole.replace(b"(6, 2), }".ljust(30), b"(%21d, 2), } " % rows), cause
            )


if __name__ == "__main__":
    unittest.main()
