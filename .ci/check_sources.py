#!/usr/bin/env python3
"""Checks that each C++ source compiles without the unity build, and the client's with libc++ too.

Parsing headers is most of the cost, so sources share a tree of chained precompiled headers. A
source is given only headers that it includes itself, so no missing include is hidden.
"""

import argparse
import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPILER = ["clang++-19", "-std=c++23", "-w", "-fno-crash-diagnostics",
            "-fpch-instantiate-templates"]
CLIENT_DIRECTORIES = ["client", "protocol", "shared"]
OTHER_DIRECTORIES = ["db", "server", "tests"]

# The macros make iterators of std::array and std::string_view classes, as in libc++'s next ABI.
LIBCXX_FLAGS = ["-stdlib=libc++", "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY",
                "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW"]

# A smaller group of sources would not repay the cost of its precompiled header.
MIN_GROUP_SIZE = 4

# Clang 19 crashes on longer chains of precompiled headers.
MAX_CHAIN_LENGTH = 2

EXTRA_FLAGS = {
    # server/CMakeLists.txt gives the reason.
    "server/recording/transcript/transcript_diff.cpp": ["-fdelayed-template-parsing"],
    # A g++ build has no fuzzer, so it lacks this macro.
    "tests/fuzz/target.cpp": ['-DHEARSAY_WORLDS_DIRECTORY="worlds"'],
}


def read_flags(build_directory: Path) -> list[str]:
    """Returns every macro definition and include directory that the build uses."""
    flags: dict[str, None] = {}
    for entry in json.loads((build_directory / "compile_commands.json").read_text()):
        for flag in shlex.split(entry["command"].replace(" -isystem ", " -isystem")):
            if flag.startswith(("-D", "-I", "-isystem")):
                flags[flag] = None
    return [f"-I{ROOT}", *flags]


@functools.cache
def list_includes(path: str) -> frozenset[str]:
    """Returns the unconditional includes of `path` and, recursively, of its project headers."""
    includes: set[str] = set()
    conditional_depth = 0
    directives = re.findall(r"^#(\w+) *(\S*)", (ROOT / path).read_text(), re.MULTILINE)
    for directive, argument in directives:
        if directive.startswith("if"):
            conditional_depth += 1
        elif directive == "endif":
            conditional_depth -= 1
        elif directive == "include" and conditional_depth == 0:
            if argument.startswith("<"):
                includes.add(argument)
            elif (ROOT / argument[1:-1]).is_file():
                includes |= {argument, *list_includes(argument[1:-1])}
    return frozenset(includes)


def list_common_includes(sources: list[str]) -> frozenset[str]:
    return frozenset.intersection(*map(list_includes, sources))


def find_best_group(sources: list[str], precompiled: frozenset[str]) -> list[str]:
    """Returns the sources that share the most includes beyond `precompiled`, or an empty list."""
    headers = sorted(frozenset().union(*map(list_includes, sources)) - precompiled)
    groups = [[source for source in sources if header in list_includes(source)]
              for header in headers]
    return max((group for group in groups if len(group) >= MIN_GROUP_SIZE), default=[],
               key=lambda group: len(group) * len(list_common_includes(group) - precompiled) ** 2)


def run_compiler(arguments: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*COMPILER, *arguments], cwd=ROOT, capture_output=True, text=True)


def check_source(source: str, flags: list[str], pch_flags: list[str]) -> bool:
    """Returns whether `source` compiles, and prints the diagnostics if not."""
    arguments = [*flags, *EXTRA_FLAGS.get(source, []), "-fsyntax-only", source]
    result = run_compiler([*pch_flags, *arguments])
    if result.returncode != 0 and pch_flags:
        # Chained precompiled headers can lose a macro, so a failure is confirmed without them.
        result = run_compiler(arguments)
    if result.returncode != 0:
        print(f"{source} does not compile with {flags[0]}:\n{result.stderr}", file=sys.stderr)
    return result.returncode == 0


def get_pch_flags(chain: list[str]) -> list[str]:
    return ["-include-pch", chain[-1]] if chain else []


class Checker:
    """Runs the compiler on `pool`, and writes precompiled headers to `output_directory`."""

    def __init__(self, pool: ThreadPoolExecutor, output_directory: str) -> None:
        self.pool = pool
        self.output_directory = output_directory
        self.jobs: list[Future[bool]] = []

    def submit_sources(self, sources: list[str], flags: list[str], chain: list[str],
                       precompiled: frozenset[str]) -> None:
        """Queues the check of `sources`. The files in `chain` contain the `precompiled` headers."""
        while len(chain) < MAX_CHAIN_LENGTH and (group := find_best_group(sources, precompiled)):
            self.jobs.append(self.pool.submit(self.precompile_group, group, flags, chain))
            sources = [source for source in sources if source not in group]
        for source in sources:
            self.jobs.append(self.pool.submit(check_source, source, flags, get_pch_flags(chain)))

    def precompile_group(self, group: list[str], flags: list[str], chain: list[str]) -> bool:
        """Precompiles the common includes of `group` on top of `chain`, and queues `group`."""
        includes = list_common_includes(group)
        header = Path(tempfile.mkdtemp(dir=self.output_directory)) / "common.h"
        header.write_text("".join(f"#include {name}\n" for name in sorted(includes)))
        output = f"{header}.pch"
        arguments = [*flags, *get_pch_flags(chain), "-xc++-header", str(header), "-o", output]
        if run_compiler(arguments).returncode != 0:
            return all(check_source(source, flags, get_pch_flags(chain)) for source in group)
        self.submit_sources(group, flags, [*chain, output], includes)
        return True

    def wait_for_jobs(self) -> bool:
        """Returns whether every job succeeds, including those that are queued meanwhile."""
        return all([job.result() for job in self.jobs])


def list_sources(directories: list[str]) -> list[str]:
    return sorted(str(path.relative_to(ROOT))
                  for directory in directories for path in (ROOT / directory).rglob("*.cpp")
                  if "node_modules" not in path.parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build_directory", type=Path, help="a finished build, with the tests")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()

    flags = read_flags(arguments.build_directory)
    with tempfile.TemporaryDirectory() as directory, ThreadPoolExecutor(arguments.jobs) as pool:
        checker = Checker(pool, directory)
        for library_flags, directories in [
                (LIBCXX_FLAGS, CLIENT_DIRECTORIES),
                (["-stdlib=libstdc++"], CLIENT_DIRECTORIES + OTHER_DIRECTORIES)]:
            checker.submit_sources(list_sources(directories), library_flags + flags, [],
                                   frozenset())
        return 0 if checker.wait_for_jobs() else 1


if __name__ == "__main__":
    sys.exit(main())
