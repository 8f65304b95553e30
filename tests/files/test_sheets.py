"""Label sheets as surgeons keep them."""

import openpyxl
import pytest
from files.motion import CLEAN, jigsaws

import surgsdk
from surgsdk.sheets import matching, read_sheet
from surgsdk.sheets.agreement import agreement
from surgsdk.training.examples import load_examples
from surgsdk.training.train import train

SHEET = "file,participant,score\ndata/a.csv,P1,1\ndata/b.csv,P1,2.5\ndata/c.csv,P2,5\n"
EXPECTED = [("a.csv", "P1", 0), ("b.csv", "P1", 0.375), ("c.csv", "P2", 1)]


@pytest.fixture
def sheet(save):
    for name in "abc":
        save(CLEAN, f"data/{name}.csv")
    return lambda content, scale=(1, 5), **options: read_sheet(save(content, "labels.csv"), scale, **options)


def summary(sheet):
    return [(row.file.name, row.participant, row.rating) for row in sheet.rows]


RESAVED = {
    "clean": SHEET,
    "European": SHEET.replace(",", ";").replace("2.5", "2,5").replace("\n", ";\r\n").encode("utf-8-sig"),
    "Unicode text": SHEET.replace(",", "\t").encode("utf-16"),
    "title and blanks": "Ratings, by file\n\n" + SHEET.replace("\n", "\n,,\n"),
    "other names": SHEET.replace("file,participant,score", " File Name ,Subject ID,GRS (1-5)"),
    "Windows paths": SHEET.replace("data/", "Data\\"),
    "another PC": SHEET.replace("data/", "D:\\study\\logs\\"),
    "bare names": SHEET.replace("data/", "").replace(".csv", ""),
    "a row twice": SHEET + "data/a.csv,P1,1.0\n",
    "one person in two spellings": SHEET.replace("b.csv,P1", "b.csv, p1 "),
    "a comment in a code page": SHEET.replace("score", "score,comment")
    .replace("2.5", "2.5,très bien")
    .encode("cp1252"),
}


@pytest.mark.parametrize("content", RESAVED.values(), ids=RESAVED)
def test_a_resaved_sheet_reads_as_the_clean_one(sheet, content):
    assert summary(sheet(content)) == EXPECTED


def test_a_workbook_is_a_sheet(sheet, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the study"])
    ratings = book.create_sheet()
    for row in [
        ["Study"],
        [],
        ["File", "Trainee", "Rating"],
        ["a", "P1", 1],
        ["b", "P1", 2.5],
        ["c", "P2", 5],
    ]:
        ratings.append(row)
    book.save(tmp_path / "labels.xlsx")
    assert summary(read_sheet(tmp_path / "labels.xlsx", (1, 5))) == EXPECTED


def test_a_scale_may_run_either_way(sheet):
    assert [row.rating for row in sheet(SHEET, (5, 1)).rows] == [1, 0.625, 0]


@pytest.mark.parametrize(("marks", "top"), [((88, 93, 98), 100), ((8, 9, 8), 10), ((15, 18, 20), 100)])
def test_ratings_may_lie_close_together(sheet, marks, top):
    read = sheet(with_columns({"score": marks}), (0, top))
    assert [row.rating for row in read.rows] == [mark / top for mark in marks]


def test_numbers_need_a_scale(sheet):
    with pytest.raises(surgsdk.Error, match="--scale LOW HIGH"):
        sheet(SHEET, None)


@pytest.mark.parametrize(
    ("labels", "ratings", "names"),
    [
        (("Expert", "novice", "EXPERT"), [1, 0, 1], ("novice", "expert")),
        (("N", "I", "E"), [0, 0.5, 1], ("novice", "intermediate", "expert")),
        (("novice", "intermediate", "novice"), [0, 0.5, 0], ("novice", "intermediate", "expert")),
        (("pass", "fail", "pass"), [1, 0, 1], ("fail", "pass")),
    ],
)
def test_class_names_have_their_own_order(sheet, labels, ratings, names):
    read = sheet("file,participant,score\na,1,{}\nb,2,{}\nc,3,{}\n".format(*labels), None)
    assert ([row.rating for row in read.rows], read.class_names) == (ratings, names)


@pytest.mark.parametrize(
    "content",
    [
        "file,participant,Rater 1,Rater 2\na,P1,1,1\nb,P1,2,3\nc,P2,,5\n",
        "file,participant,rater,score\na,P1,X,1\nb,P1,X,2\na,P1,Y,1\nb,P1,Y,3\nc,P2,Y,5\n",
    ],
)
def test_raters_are_averaged_from_columns_or_rows(sheet, content):
    read = sheet(content)
    assert summary(read) == EXPECTED
    assert (read.agreement.recordings, read.agreement.mae) == (2, pytest.approx(1.25))


def test_agreement_is_the_one_way_intraclass_correlation():
    found = agreement([[1, 3], [5, 7], [5, 7], [4]])
    between, within = 2 * ((2 - 14 / 3) ** 2 + 2 * (6 - 14 / 3) ** 2) / 2, 2
    assert found.icc == pytest.approx((between - within) / (between + within))
    assert found.ceiling == pytest.approx((1 - within / between) ** 0.5)


def test_every_problem_is_listed_at_once_by_row(sheet, save):
    save(CLEAN, "other/c.csv")
    content = "file,participant,score\na,P1,3\nzz,P1,3\na,P1,4\nb,,3000\nc,P2,\n,P2,good\nb,P3,2,5\n"
    with pytest.raises(surgsdk.Error) as raised:
        sheet(content)
    expected = [
        "row 3: no file matches 'zz'",
        "row 4: names the same file as row 2",
        "row 5: the participant is blank",
        "row 5: the rating 3000 is outside the scale",
        "row 6: the rating is blank",
        "row 6: 'c' could be",
        "row 7: the file is blank",
        "row 7: the rating 'good' is not a number",
        "row 8: has more cells",
    ]
    lines = str(raised.value).split("\n  ")[1:]
    assert [line[: len(start)] for line, start in zip(lines, expected, strict=True)] == expected


def test_another_folders_namesake_is_not_taken_for_a_missing_file(sheet):
    with pytest.raises(surgsdk.Error, match="row 2: no file matches"):
        sheet("file,participant,score\nday2/a.csv,P1,3\n")


@pytest.mark.parametrize("start", ["", "D:/study/", "{here}/"])
def test_a_missing_file_is_not_replaced_by_a_namesake_beside_the_sheet(sheet, save, tmp_path, start):
    for name in ("trial.csv", "day1/trial.csv"):
        save(CLEAN, name)
    start = start.format(here=tmp_path)
    with pytest.raises(surgsdk.Error, match=r"labels\.csv: row 3: no file matches"):
        sheet(f"file,participant,score\n{start}day1/trial.csv,A,1\n{start}day2/trial.csv,B,5\n")
    read = sheet(f"file,participant,score\n{start}day1/trial.csv,A,1\n{start}trial.csv,B,5\n")
    assert [row.file for row in read.rows] == [tmp_path / "day1/trial.csv", tmp_path / "trial.csv"]


def test_a_path_may_start_above_the_sheets_folder(sheet, tmp_path):
    assert summary(sheet(SHEET.replace("data/", f"study/{tmp_path.name}/data/"))) == EXPECTED


def test_finding_a_file_does_not_go_through_its_namesakes(tmp_path, monkeypatch):
    class Counted(tuple):
        looks = 0

        def __getitem__(self, index):
            Counted.looks += 1
            return super().__getitem__(index)

    names, parts = [f"P{i}/S1/motion.csv" for i in range(500)], matching._parts
    monkeypatch.setattr(matching, "files_under", lambda folder: [f"{folder}/{name}" for name in names])
    monkeypatch.setattr(matching, "_parts", lambda name: Counted(parts(name)))
    foreign = [f"D:/study/{name}" for name in names]
    matcher = matching.Matcher(tmp_path / "labels.csv", foreign)
    assert [matcher.find(name) for name in foreign] == [tmp_path / name for name in names]
    assert Counted.looks < 100 * len(names)


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (("S01", "S1", "s 1"), 1),
        (("S-1", "S_001", "S.01"), 1),
        (("07", "7", "7.0"), 1),
        (("Ann", "Ann\0", "\u200bAnn"), 1),
        (("S1", "S10", "S101"), 3),
        (("1-11", "11-1", "1 11"), 3),
        (("1.05", "1.5", "15"), 3),
    ],
)
def test_spellings_of_a_name_are_one_person(sheet, names, people):
    read = sheet("file,participant,score\na,{},1\nb,{},3\nc,{},5\n".format(*names))
    assert len({row.participant for row in read.rows}) == people


RIGHT, OTHER, WORDS = (1, 2.5, 5), (3, 1, 2), ("expert", "novice", "novice")


def with_columns(columns):
    rows = zip("abc", ("P1", "P1", "P2"), *columns.values(), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in [("file", "participant", *columns), *rows])


@pytest.mark.parametrize(
    ("used", "others"),
    [
        (["OSATS rating"], {"Experience (years)": OTHER}),
        (["Total OSATS"], {"Experience": OTHER}),
        (["osats"], {"grade": OTHER}),
        (["GRS"], {"label": WORDS}),
        (["GRS"], {"rating": ("good", "poor", "fair")}),
        (["grade"], {"skill": WORDS}),
        (["rater_1", "rater_2"], {"rater_confidence": OTHER, "grade": OTHER}),
        (["Judge A score", "Judge B score"], {"Judge A": ("Ann", "Ann", "Bo")}),
        (["expert_score"], {"expert_years": OTHER}),
    ],
)
def test_the_surest_name_gives_the_rating_and_is_told(sheet, used, others):
    read = sheet(with_columns(others | dict.fromkeys(used, RIGHT)))
    assert summary(read) == EXPECTED
    assert read.notes[0].endswith(", ".join(map(repr, used)) + ".")


@pytest.mark.parametrize("extra", ["expert_level", "rater_experience", "reviewer_initials", "OSATS", "class"])
@pytest.mark.parametrize("cells", [WORDS, (12, 30, 7), OTHER])
def test_other_columns_leave_a_score_alone(sheet, extra, cells):
    read = sheet(with_columns({extra: cells, "score": RIGHT}))
    assert (summary(read), read.agreement, read.notes) == (EXPECTED, None, ())


@pytest.mark.parametrize(("scale", "ratings"), [((7, 35), [0, 0.5, 1]), ((0, 35), [0.2, 0.6, 1])])
def test_the_items_of_a_total_are_not_its_raters(sheet, scale, ratings):
    items = {f"score_{item}": (1, 3, 5) for item in range(1, 8)}
    read = sheet(with_columns(items | {"total": (7, 21, 35)}), scale)
    assert ([row.rating for row in read.rows], read.agreement) == (ratings, None)


def test_raters_beside_a_score_give_only_the_agreement(sheet):
    read = sheet(with_columns({"rater_1": (1, 2, 5), "rater_2": (1, 5, 5), "score": RIGHT}))
    assert (summary(read), read.agreement.mae) == (EXPECTED, pytest.approx(2.5))


@pytest.mark.parametrize(
    ("columns", "scale", "says"),
    [
        ({"GRS": RIGHT, "OSATS": OTHER}, (1, 5), "'GRS', 'OSATS' could each be the rating. Name just"),
        ({"grade": OTHER, "Suturing score": RIGHT}, (1, 5), "'grade', 'Suturing score' could each"),
        ({"rater_1": RIGHT, "score_1": OTHER}, (1, 5), "'rater_1', 'score_1' could each"),
        ({"Experience (years)": OTHER, "Result": RIGHT}, (1, 5), "no column is named score"),
        ({"rater_smith": RIGHT, "rater_years": OTHER}, (1, 5), "no column is named score"),
        ({"label": WORDS, "Result": RIGHT}, (1, 5), "--scale is for numbers, but the ratings in 'label'"),
        ({"class": WORDS, "score": RIGHT}, None, "'score' are numbers"),
        ({"rater_1": RIGHT, "rater_2": (1, 30, 5)}, (1, 5), "row 3: in 'rater_2', the rating 30"),
        ({"score": RIGHT}, (0, 100), "only from 1 to 5, a sliver of the scale 0 to 100"),
        ({"score": (0.2, 0.5, 1)}, (0, 100), "Excel stores 20% as 0.2, so its percentages need --scale 0 1"),
        ({"score": ("20%", 0.5, "100%")}, (0, 100), "percentages, but 0.5 is not"),
    ],
)
def test_doubtful_ratings_stop_with_the_cause(sheet, columns, scale, says):
    with pytest.raises(surgsdk.Error, match=says):
        sheet(with_columns(columns), scale)


def test_percentages_are_numbers(sheet):
    assert summary(sheet(with_columns({"score": ("0%", '"37,5 %"', "100%")}), (0, 100))) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_names_read_as_excel_saved_them(sheet, encoding):
    rows = sheet(SHEET.replace("P1", "José").replace("P2", "Möller").encode(encoding)).rows
    assert {row.participant for row in rows} >= {"José", "Möller"}


def test_a_jigsaws_row_that_lacks_a_number_is_not_shifted(save):
    save("", "Suturing_B001.txt")
    with pytest.raises(surgsdk.Error, match="row 2: should hold"):
        read_sheet(save("Suturing_B001\t\tN\t13\t\t3\nSuturing_B002\t\tN\t\t\t3\n", "meta.txt"), (0, 30))


def test_files_without_a_row_are_named(sheet, caplog):
    sheet(SHEET.replace("data/b.csv,P1,2.5\n", ""))
    assert "no row names b.csv" in caplog.text


def test_unrated_reading_never_looks_at_ratings(sheet):
    assert summary(sheet(SHEET.replace("2.5", "oops"), None, rated=False))[1] == ("b.csv", "P1", None)


def test_uxf_results_point_into_another_pc(save):
    save(CLEAN, "S001/trackers/knife_movement_T001.csv")
    results = "experiment,ppid,session_num,trial_num,score,knife_movement_location_0\n"
    results += "cut,ab12,3,1,4,D:/Unity/out/cut/ab12/S001/trackers/knife_movement_T001.csv\n"
    (row,) = read_sheet(save(results, "S001/trial_results.csv"), (0, 8)).rows
    assert (row.file.name, row.participant, row.session, row.rating) == (
        "knife_movement_T001.csv",
        "ab12",
        "3",
        0.5,
    )


@pytest.mark.parametrize(("scale", "ratings"), [(None, [0, 1]), ((6, 30), [0.25, 0.75])])
def test_the_jigsaws_meta_file_gives_classes_or_with_a_scale_totals(save, scale, ratings):
    for name in ("B001", "D002", "H002"):
        save(jigsaws(), f"kinematics/AllGestures/Knot_Tying_{name}.txt")
        save("1 80 G1\n", f"transcriptions/Knot_Tying_{name}.txt")
    meta = (
        "Knot_Tying_B001\t\tN\t12\t\t2\t2\t2\t2\t2\t2\r\nKnot_Tying_D002\t\tE\t24\t\t4\t4\t4\t4\t4\t4\r\n\r\n"
    )
    read = read_sheet(save(meta, "meta_file_Knot_Tying.txt"), scale)
    assert [(row.participant, row.session, row.task, row.group) for row in read.rows] == [
        ("B", "1", "Knot_Tying", "N"),
        ("D", "2", "Knot_Tying", "E"),
    ]
    assert [row.rating for row in read.rows] == ratings
    assert len(surgsdk.read(read.rows[0].file).tools) == 4


@pytest.mark.parametrize(
    ("ratings", "scale", "kept"),
    [("1245", (1, 5), ((1.0, 5.0), None)), (["novice", "expert"] * 2, None, (None, ("novice", "expert")))],
)
def test_a_model_trained_from_python_keeps_how_its_sheet_was_rated(archive, save, ratings, scale, kept):
    rows = "".join(f"archive/T{i + 1}.csv,P{i % 2},{rating}\n" for i, rating in enumerate(ratings))
    model = train(load_examples(read_sheet(save(f"file,participant,score\n{rows}"), scale)))
    provenance = surgsdk.Scorer.load(model.to_bytes()).model.provenance
    assert (provenance.scale, provenance.class_names) == kept
