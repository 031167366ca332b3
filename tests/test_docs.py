"""The manual's examples run, and its links lead somewhere."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from playground.rules.reference import reference
from tests.support.launch import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def test_the_python_examples():
    result = doctest.testfile(str(ROOT / "docs" / "cli-and-api.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.skipif(sys.platform == "win32", reason="they are written for a POSIX shell")
@pytest.mark.parametrize(("command", "output"), re.findall(r"```console\n\$ (.*?)\n(.*?)```", MANUAL, re.DOTALL))
def test_a_command_prints_what_the_manual_shows(command, output, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.stdout + result.stderr == output


def test_the_rule_reference_is_current():
    assert (ROOT / "docs" / "rules.md").read_text(encoding="utf-8") == reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_files_that_the_architecture_names_exist():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    names = re.findall(r"`(\w+/[\w/.]*)`", text)
    assert len(names) > 20
    assert [name for name in names if not (ROOT / name).exists() and not (ROOT / "playground" / name).exists()] == []
