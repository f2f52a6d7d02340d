"""The student's copy runs and builds, with its exercises unsolved and with no corpus."""

import os
import subprocess
import sys
from pathlib import Path

from pulib.cli import main


def test_the_students_copy_builds_with_no_corpus(tmp_path, empty_site):
    folder = tmp_path / "course"
    assert main(["new", str(folder), "--student"]) == 0
    env = {name: value for name, value in os.environ.items() if name != "PULIB_DATA"}
    env |= {"PULIB_MIRROR": empty_site, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    program = Path(sys.executable).with_name("jupyter-book")
    subprocess.run(
        [program, "build", folder, "-W", "--keep-going"], env=env, check=True
    )

    pages = folder.glob("_build/html/notebooks/*.html")
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    assert "is not attempted yet" in text
    for solved in ("Correct: exercise", "<summary>Solution", "tag_solution"):
        assert solved not in text
