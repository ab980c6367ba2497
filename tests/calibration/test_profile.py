from dataclasses import replace
from pathlib import Path

import pytest

from calibration.profile import Profile, ProfileError

FIRST = Path(__file__).with_name("profile-1.json")  # as the first release saved it: never edit it


def test_a_profile_of_version_1_opens_whole():
    profile = Profile.load(FIRST)
    assert (profile.name, profile.die_edge, profile.palette.dark) == ("club", 0.4, (30, 28, 35))
    assert profile.geometry.bar == pytest.approx(1.1) and profile.geometry.fold == (0, 0.01, 0, -0.01)


def test_a_profile_of_version_2_opens_whole():
    profile = Profile.load(FIRST.with_name("profile-2.json"))  # never edit this one either
    assert profile == replace(Profile.load(FIRST), by_hand=True)


def test_corners_that_version_1_saved_unfitted_were_placed_by_hand():
    unfitted = FIRST.read_text().replace("-0.02", "0.0").replace("0.01", "0.0")
    assert Profile.from_json(unfitted).by_hand and not Profile.load(FIRST).by_hand


def test_a_saved_profile_comes_back_the_same(tmp_path):
    profile = Profile.load(FIRST)
    assert profile.corners  # fills caches, which must not be saved
    profile.save(tmp_path / "new" / "club.json")
    assert Profile.load(tmp_path / "new" / "club.json") == profile


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 3', "newer"),
        ('"version": 1,', "", "no known version"),
        ('"width": 13.1', '"width": "wide"', "geometry.width"),
        ("[1410.0, 170.0], ", "", "no board has these measures"),
        ('"die_edge": 0.4', '"die_edge": 0', "die_edge"),
        ("{", "", "not a profile"),
    ],
)
def test_a_damaged_profile_is_refused_with_the_cause(old, new, cause):
    with pytest.raises(ProfileError, match=cause):
        Profile.from_json(FIRST.read_text().replace(old, new))


def test_a_missing_profile_is_named(tmp_path):
    with pytest.raises(ProfileError, match=r"gone\.json"):
        Profile.load(tmp_path / "gone.json")
