"""The Python half of conda-install."""

import argparse
import asyncio
import os

import rattler


async def install(folder: str, specifications: list[str], only: str | None) -> None:
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], specifications, virtual_packages=machine)
    if only:
        packages = [package for package in packages if package.name.normalized == only]
    await rattler.install(packages, folder, show_progress=False)


parser = argparse.ArgumentParser()
parser.add_argument("folder")
parser.add_argument("--only")
parser.add_argument("specifications", nargs="+")
arguments = parser.parse_intermixed_args()
asyncio.run(install(arguments.folder, arguments.specifications, arguments.only))
# rattler's threads may still touch Python objects, which crashes an interpreter that is shutting down.
os._exit(0)
