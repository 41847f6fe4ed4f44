"""The examples in the manual, and a folder to run them in."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(os.environ["SHOTSEG_SOURCE"])


def examples(language):
    """For each page that has blocks of code in that language, its name and those blocks."""
    found = {}
    for page in [SOURCE / "README.md", *sorted(SOURCE.glob("docs/**/*.md"))]:
        blocks = re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
        if blocks:
            found[str(page.relative_to(SOURCE))] = blocks
    return found


def folder_with_film():
    """A new folder that holds only film.mp4, which is the sample."""
    if not Path("film.mp4").exists():
        subprocess.run([SOURCE / "samples/draw", "film.mp4"], check=True)
    folder = Path(tempfile.mkdtemp(dir=".")).resolve()
    shutil.copy("film.mp4", folder)
    return folder
