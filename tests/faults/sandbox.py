"""A scratch machine with the tiny recipe, ready for one command."""
import collections
import hashlib
import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import time

import calls

TESTS = pathlib.Path(__file__).resolve().parent.parent
BUILD = TESTS.parent / "build"
# How many generations each starts with: the upgrade and the import have one to remove.
GENERATIONS = {"install": 0, "upgrade": 3, "import": 3, "rollback": 3, "uninstall": 2}
SCENARIOS = list(GENERATIONS)

State = collections.namedtuple("State", "seen files")


class Sandbox:
    def __init__(self, scenario):
        self.scenario = scenario
        self.top = pathlib.Path(tempfile.mkdtemp()).resolve()
        self.dir = self.top / "machine"
        self.store = self.dir / "opt/clsetup"
        self.vendors = self.dir / "vendors"
        self.env = {"HOME": f"{self.dir}/home", "TMPDIR": f"{self.dir}/tmp", "PATH": "/usr/bin:/bin",
                    "LD_LIBRARY_PATH": f"{self.dir}/llvm/lib"}

    def __enter__(self):
        self.store.parent.mkdir(parents=True)
        (self.dir / "tmp").mkdir()
        options = self.shell('tiny; neighbour; printf "%s\\n" "${choose[@]}" "${where[@]}"').splitlines()
        self.command = ["install", *options]
        for _ in range(GENERATIONS[self.scenario]):
            result = self.run()
            assert result.returncode == 0, result.stderr
            self.shell("another_build")
        if self.scenario in ("rollback", "uninstall"):
            self.command = [self.scenario, "--prefix", self.store]
        if self.scenario == "import":
            archive = self.dir / "tiny-export.tar.gz"
            self.command = ["export", archive, "--prefix", self.store]
            assert self.run().returncode == 0
            self.command = ["install", "--from", archive, "--prefix", self.store, "--vendors", self.vendors]
        subprocess.run(["cp", "-a", self.dir, self.top / "saved"], check=True)
        return self

    def __exit__(self, *error):
        shutil.rmtree(self.top)

    def shell(self, script):
        env = {**self.env, "tmp": self.dir, "tests": TESTS, "build": BUILD}
        script = f'. "$tests/cli/machine.bash"; . "$tests/cli/tiny.bash"; {script}'
        return subprocess.check_output(["bash", "-ec", script], env=env, text=True)

    def restore(self):
        shutil.rmtree(self.dir)
        subprocess.run(["cp", "-a", self.top / "saved", self.dir], check=True)

    def run(self, *wrapper):
        argv = [*wrapper, BUILD / "clsetup", *self.command, "--yes", "--quiet"]
        return subprocess.run(argv, env=self.env, cwd=self.top, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=300, check=False)

    def run_traced(self, options):
        trace = self.top / "trace"
        result = self.run("strace", "-y", "-o", trace, "-e", calls.TRACED, *options)
        return result, trace.read_text()

    def seen(self):
        """The platforms that a program gets, and the generation among them, which must be whole."""
        listed = subprocess.check_output(["clinfo", "-l"], text=True,
                                         env={**self.env, "OCL_ICD_VENDORS": f"{self.vendors}/"})
        platforms = sorted(line.split()[-1] for line in listed.splitlines() if "Platform" in line)
        entry = self.vendors / "clsetup-pocl.icd"
        if not entry.exists():
            return platforms, None
        generation = pathlib.Path(entry.read_text().strip()).parent.parent
        for file in json.loads((generation / "receipt.json").read_text())["files"]:
            if hashlib.sha256((generation / file["path"]).read_bytes()).hexdigest() != file["sha256"]:
                return platforms, f"a damaged {file['path']}"
        return platforms, generation.name, (generation / "share/greeting").read_text()

    def state(self):
        files = {str(path) for top in (self.store.parent, self.vendors) for path in top.rglob("*")}
        return State(self.seen(), files)

    def strays(self, wait):
        """Whether a process has this home. After a kill, they get some time to be stopped."""
        mark = f"HOME={self.dir}/home\0".encode()
        for _ in range(200 if wait else 1):
            if not any(mark in environment(pid) for pid in os.listdir("/proc") if pid.isdigit()):
                return False
            time.sleep(0.05)
        return True


def environment(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/environ").read_bytes()
    except OSError:
        return b""
