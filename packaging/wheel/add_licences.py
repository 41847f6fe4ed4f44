"""Gives an unpacked wheel the licence of all that it carries, and names those licences in its metadata.

    add_licences.py UNPACKED_WHEEL CACHE      CACHE is the folder that environment.sh names
"""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from packaging.licenses import canonicalize_license_expression

# What build-libraries builds, and the data that comes from this machine's Debian packages.
BUILT = {
    "cairo": "LGPL-2.1-only OR MPL-1.1",
    "dav1d": "BSD-2-Clause",
    "ffmpeg": "LGPL-2.1-or-later",
    "fribidi": "LGPL-2.1-or-later",
    "glib2.0": "LGPL-2.1-or-later",
    "harfbuzz": "MIT-Modern-Variant",
    "libarchive": "BSD-2-Clause",
    "libcsv": "LGPL-2.1-or-later",
    "libfann": "LGPL-2.1-or-later",
    "pango1.0": "LGPL-2.0-or-later",
}
DATA = {"fonts-dejavu-core": "Bitstream-Vera", "opencv-data": "BSD-3-Clause"}
# conda-forge's packages whose licence text is in another package.
TEXT_HOLDERS = {"libfreetype6": "freetype"}
# NVIDIA's terms are on its site, and SQLite is in the public domain.
WITHOUT_TEXT = ("cuda-runtime", "libsqlite")


@dataclass
class Part:
    name: str
    licence: str
    origin: str
    texts: list[Path]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def built_parts(cache: Path) -> list[Part]:
    unlisted = {stamp.name for stamp in (cache / "libraries/built").iterdir()} - BUILT.keys()
    if unlisted:
        sys.exit(f"Add the licence of {', '.join(unlisted)} to {__file__}.")
    parts = []
    for name, licence in BUILT.items():
        files = " ".join(sorted(file.name for file in (cache / "sources" / name).iterdir()))
        texts = list((cache / "libraries/licences" / name).iterdir())
        parts.append(Part(name, licence, f"built from these files of the source bundle: {files}", texts))
    return parts


def conda_parts(wheel: Path, cache: Path) -> list[Part]:
    """The packages of the toolchain from which the wheel has a library, or FFmpeg has headers."""
    bundled = {re.sub(r"-[0-9a-f]{8}\.", ".", library.name) for library in (wheel / "shotseg.libs").iterdir()}
    unclaimed = bundled - {library.name for library in (cache / "libraries/lib").iterdir()}
    records = [json.loads(path.read_text()) for path in sorted((cache / "toolchain/conda-meta").glob("*.json"))]
    packages = {record["name"]: record for record in records}
    parts = []
    for name, package in packages.items():
        libraries = {library for library in unclaimed if f"lib/{library}" in package["files"]}
        if not libraries and name != "ffnvcodec-headers":
            continue
        unclaimed -= libraries
        unpacked = Path(packages[TEXT_HOLDERS.get(name, name)]["extracted_package_dir"])
        texts = [path for pattern in ("info/licenses/**/*", "share/licenses/**/*") for path in unpacked.glob(pattern)]
        origin = f"conda-forge's package {name} {package['version']} {package['build']}"
        parts.append(Part(name, package["license"], origin, [path for path in texts if path.is_file()]))
    if unclaimed:
        sys.exit(f"The wheel holds libraries of unknown origin: {', '.join(unclaimed)}")
    return parts


def data_parts() -> list[Part]:
    parts = []
    for name, licence in DATA.items():
        version = output_of("dpkg-query", "-Wf", "${Version}", name)
        notice = Path("/usr/share/doc", name, "copyright")
        parts.append(Part(name, licence, f"Debian's package {name} {version}", [notice]))
    return parts


def cuda_parts() -> list[Part]:
    if not shutil.which("nvcc"):
        return []
    build = output_of("nvcc", "--version").splitlines()[-1]
    origin = f"{build}, linked in under https://docs.nvidia.com/cuda/eula/"
    return [Part("cuda-runtime", "LicenseRef-NVIDIA-CUDA", origin, [])]


def copy_texts(parts: list[Part], folder: Path) -> None:
    for part in parts:
        if not part.texts and part.name not in WITHOUT_TEXT:
            sys.exit(f"The licence text of {part.name} was not found.")
        for text in part.texts:
            (folder / part.name).mkdir(exist_ok=True)
            shutil.copy(text, folder / part.name)
    # Debian's notices refer to these.
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    (folder / "SOURCES").write_text("".join(f"{part.name} ({part.licence}): {part.origin}\n" for part in parts))


def name_in_metadata(parts: list[Part], info: Path) -> None:
    licences = dict.fromkeys(["MIT", *(part.licence for part in parts)])
    terms = [f"({licence})" if " OR " in licence else licence for licence in licences]
    lines = [f"License-Expression: {canonicalize_license_expression(' AND '.join(terms))}"]
    texts = sorted(path for path in (info / "licenses").rglob("*") if path.is_file())
    lines += [f"License-File: {path.relative_to(info / 'licenses')}" for path in texts]

    metadata = (info / "METADATA").read_text()
    own_lines = "License-Expression: MIT\nLicense-File: LICENSE"
    if own_lines not in metadata:
        sys.exit("The wheel's metadata does not name shotseg's own licence as expected.")
    (info / "METADATA").write_text(metadata.replace(own_lines, "\n".join(lines)))


def main(wheel: Path, cache: Path) -> None:
    [info] = wheel.glob("*.dist-info")
    parts = built_parts(cache) + conda_parts(wheel, cache) + data_parts() + cuda_parts()
    copy_texts(parts, info / "licenses")
    name_in_metadata(parts, info)


main(Path(sys.argv[1]), Path(sys.argv[2]))
