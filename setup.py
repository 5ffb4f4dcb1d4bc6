"""What pyproject.toml cannot describe: refusing an unfit Python at once, and packing the list of towns."""

import runpy
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

SUMMARIES = Path("graphevent", "summaries")


class BuildWithTowns(build_py):
    def run(self) -> None:
        super().run()
        # Not imported, since the package's dependencies are absent while it is built.
        pack = runpy.run_path(str(SUMMARIES / "town_list.py"))["pack"]
        pack(SUMMARIES if self.editable_mode else self.build_lib / SUMMARIES)


runpy.run_path("dev.py")["refuse_unfit_python"]()
setup(cmdclass={"build_py": BuildWithTowns})
