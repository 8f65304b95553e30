"""Reports on a folder or a sheet."""

from urllib.parse import unquote

import pytest
from commands import run, succeed
from reports.pages import Page
from samples import cut

from surgsdk import Scorer
from surgsdk.formats import write_csv
from surgsdk.reports import report_many
from surgsdk.simulate import Faults, Line, Misses, Style, simulate_incision


@pytest.fixture
def folder(tmp_path):
    for seed, name in enumerate(["index.csv", "a/x #1.csv", "a_x #1.csv"]):
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        write_csv(cut(seed), tmp_path / "class" / name)
    return tmp_path / "class"


def links(index):
    return [index.parent / unquote(value) for name, value in Page(index).attributes if name == "href"][1:]


def test_each_recording_of_a_folder_gets_its_own_page(folder, tmp_path):
    scorer = Scorer.load("cut")
    entries = report_many(folder, scorer, tmp_path / "pages", jobs=1)
    assert links(tmp_path / "pages/index.html") == [entry.page for entry in entries]
    assert len(list((tmp_path / "pages").iterdir())) == 4
    for entry in entries:
        assert f"{scorer.score(folder / entry.name).score:.1f} / 10" in Page(entry.page).text


def test_a_bad_recording_of_a_sheet_is_listed_and_the_rest_go_on(folder, tmp_path):
    (folder / "bad.csv").write_text("time,pos_x\n")
    (folder / "sheet.csv").write_text("file,participant\nbad.csv,Ann\nindex.csv,<b>Bo</b>\n")
    result = run("report", folder / "sheet.csv", "--model", "cut", "-o", tmp_path / "all.html", "-j", 1)
    assert result.exit_code == 1
    text = Page(tmp_path / "all.html").text
    assert "bad.csv Ann Not scored:" in text
    assert "index.csv <b>Bo</b>" in text
    assert [page.parent.name for page in links(tmp_path / "all.html") if page.is_file()] == ["all_pages"]


def test_a_sheets_targets_are_used(tmp_path):
    incision = simulate_incision(Line(), Faults(), Misses(offset=0.005), Style(), seed=1).trajectory
    write_csv(incision.aimed_at(None), tmp_path / "cut.csv")
    points = [
        ",".join(map(str, [*point, *normal]))
        for point, normal in zip(incision.target.path, incision.target.normal, strict=True)
    ]
    (tmp_path / "line.csv").write_text("\n".join(["x,y,z,normal_x,normal_y,normal_z", *points]))
    (tmp_path / "sheet.csv").write_text("file,participant,target\ncut.csv,Ann,line.csv\n")
    succeed("report", tmp_path / "sheet.csv", "--model", "incision", "-o", tmp_path / "all.html", "-j", 1)
    assert "Stay on the planned line" in Page(tmp_path / "all.html").text


def test_a_file_that_is_no_page_is_not_replaced(folder, tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/index_2.html").write_text("mine")
    assert run("report", folder, "--model", "cut", "-o", tmp_path / "pages").exit_code == 1
    assert [page.read_text() for page in (tmp_path / "pages").iterdir()] == ["mine"]


def test_an_empty_sheet_or_an_output_of_another_kind_is_an_error(folder, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("file,participant\n")
    assert "lists no recordings" in run("report", sheet, "--model", "cut", "-o", tmp_path / "a.html").stderr
    assert "must end in .html" in run("report", folder, "--model", "cut", "-o", tmp_path / "a.pdf").stderr
    assert sorted(tmp_path.iterdir()) == [folder, sheet]
