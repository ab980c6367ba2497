import doctest
from pathlib import Path

from companion.rules import Fault

PAGE = Path(__file__).parents[2] / "docs" / "library.md"


def test_the_examples_run_as_shown():
    outcome = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 10
    assert outcome.failed == 0


def test_every_fault_is_listed():
    assert [fault for fault in Fault if f"`{fault}`" not in PAGE.read_text(encoding="utf-8")] == []
