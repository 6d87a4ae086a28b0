"""Compiles the engine with mypyc. With no C compiler, or EIGHTS_COMPILE=false, the source runs as it is."""

import os
import tomllib
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext

# mypyc's error paths make our smallest functions look too long for GCC to inline. Clang ignores these.
INLINING = ["--param=max-inline-insns-auto=120", "--param=inline-unit-growth=100"]


class AllOrNothing(build_ext):
    """Each compiled module is a stub that loads one shared library, so a part of the build is of no use."""

    def build_extensions(self):
        outputs = [Path(self.get_ext_fullpath(extension.name)) for extension in self.extensions]
        self._remove(outputs)
        if self.compiler.compiler_type == "unix":
            for extension in self.extensions:
                extension.extra_compile_args = [*extension.extra_compile_args, *INLINING]
        super().build_extensions()
        if not all(output.exists() for output in outputs):
            self._remove(outputs)

    def _remove(self, outputs):
        for output in outputs:
            output.unlink(missing_ok=True)


def compiled_extensions():
    if os.environ.get("EIGHTS_COMPILE", "").lower() in ("false", "no", "off", "0"):
        return []
    from mypyc.build import mypycify

    sources = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["tool"]["eights"]["compiled"]
    # An isolated build has none of our dependencies, so no build looks at them.
    flags = ["--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
    # The sandbox's modules name calls that Windows lacks, which would be type errors there.
    flags.append("--platform=linux")
    extensions = mypycify([*flags, *sources], debug_level="0", group_name="eights._compiled")
    for extension in extensions:
        extension.optional = True
    return extensions


setup(ext_modules=compiled_extensions(), cmdclass={"build_ext": AllOrNothing})
