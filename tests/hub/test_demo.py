import os
import subprocess
import sys
import zipfile

from companion.record.files import parse_match


def test_the_demo_plays_a_round_through_the_hub_and_leaves_the_journal_alone(tmp_path, mosquitto):
    words = ["demo", "--tables", "2", "--port", "0", "-o", str(tmp_path / "round.zip")]
    environment = os.environ | {"COMPANION_HOME": str(tmp_path / "home")}
    done = subprocess.run([sys.executable, "-m", "companion", *words], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout.count('"finished"')) == (0, "", 2)
    with zipfile.ZipFile(tmp_path / "round.zip") as archive:
        assert [parse_match(archive.read(name)).winner is None for name in archive.namelist()[1:]] == [False, False]
    assert not (tmp_path / "home").exists()
