"""Models that users have stored keep their scores. Never train these files again, nor edit the scores."""

import json

import pytest
from samples import ROOT, stored_model

import surgsdk
from surgsdk.model.file import FORMAT_VERSION, Model, pack, unpack

EXPECTED = json.loads((ROOT / "tests/models/scores.json").read_text())
RECORDING = ROOT / "tests/models/cut.csv"


@pytest.mark.parametrize("name", EXPECTED)
def test_a_stored_model_gives_its_stored_result(name):
    scorer = surgsdk.Scorer.load(stored_model(name))
    scorer.self_test()
    result = scorer.score(RECORDING)
    assert [result.score, *result.interval, result.uncertainty] == pytest.approx(EXPECTED[name], abs=0.01)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_stored_model_opens_whole(name):
    data = stored_model(name).read_bytes()
    again = unpack(Model.from_bytes(data).to_bytes())
    stored = unpack(data)
    assert json.loads(again.pop(b"PROV")).items() >= json.loads(stored.pop(b"PROV")).items()
    assert again.pop(b"INPT").startswith(stored.pop(b"INPT"))  # format 2 adds a field at its end
    del stored[b"TEST"]
    assert again.items() >= stored.items()


def test_the_float_weights_can_be_stripped_and_unknown_sections_are_skipped():
    sections = unpack(stored_model("cut").read_bytes())
    assert sections.pop(b"FLOT")
    scorer = surgsdk.Scorer.load(pack({b"NEXT": b"from a later release", **sections}))
    assert scorer.score(RECORDING).score == pytest.approx(EXPECTED["cut"][0], abs=0.01)


def test_a_newer_format_says_to_upgrade():
    data = stored_model("auto").read_bytes()
    with pytest.raises(surgsdk.Error, match="Upgrade surgsdk"):
        surgsdk.Scorer.load(data[:8] + (FORMAT_VERSION + 1).to_bytes(4, "little") + data[12:])


def test_a_wrong_self_test_is_noticed():
    sections = unpack(stored_model("auto").read_bytes())
    sections[b"TEST"] = sections[b"TEST"][:-4] + b"\0\0\x80\x3f"
    with pytest.raises(surgsdk.Error, match="does not reproduce"):
        surgsdk.Scorer.load(pack(sections)).self_test()


@pytest.mark.parametrize("tag", [b"INPT", b"NETW", b"SCOR", b"GARD", b"TEST"])
def test_a_huge_size_anywhere_in_a_section_is_damage_and_not_a_lack_of_memory(tag):
    sections = unpack(stored_model("skill").read_bytes())
    content, refusals = sections[tag], 0
    for at in range(0, min(len(content), 400), 4):
        try:
            surgsdk.Scorer.load(
                pack(sections | {tag: content[:at] + b"\xff\xff\xff\x7f" + content[at + 4 :]})
            )
        except surgsdk.Error as error:
            assert "damaged" in str(error)
            refusals += 1
    assert refusals > 3
