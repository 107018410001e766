"""What the benchmark's rows share: a scratch folder, timed commands, and the builds of PoCL."""
import functools
import json
import os
import pathlib
import re
import shutil
import statistics
import subprocess
import tempfile
import time

CHECKOUT = pathlib.Path(__file__).resolve().parents[2]
CLSETUP = CHECKOUT / "build/clsetup"
CORES = sorted(os.sched_getaffinity(0))
TARBALL = pathlib.Path(os.environ.get("POCL_TARBALL") or pathlib.Path.home() / ".cache/clsetup/pocl-6.0.tar.gz")
folder = tempfile.TemporaryDirectory(prefix="clsetup-bench-")
scratch = pathlib.Path(folder.name)


class Lacking(Exception):
    """This machine cannot run a row."""


def need(condition, what):
    if not condition:
        raise Lacking(what)


def environment(home, **more):
    """Each side has a home of its own, so its caches start cold."""
    (scratch / home).mkdir(exist_ok=True)
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith(("OCL_", "POCL_", "XDG_", "SUDO_", "CUDA_CACHE", "MAKE", "MFLAGS"))}
    return {**kept, "HOME": str(scratch / home), **{name: str(value) for name, value in more.items()}}


def run(*argv, env=None, check=True, cwd=scratch):
    done = subprocess.run([str(word) for word in argv], env=env or environment("tools"), cwd=cwd, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if check and done.returncode:
        raise RuntimeError(f"{' '.join(done.args)} exited with {done.returncode}:\n"
                           f"{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def seconds(*argv, times=1, **how):
    """The median."""
    def once():
        start = time.monotonic()
        run(*argv, **how)
        return time.monotonic() - start
    return statistics.median(once() for _ in range(times))


@functools.cache
def facts():
    return json.loads(run(CLSETUP, "detect", "--json"))


def install_command(name, profile):
    need(TARBALL.exists(), "PoCL's tarball: name it in POCL_TARBALL")
    (scratch / name / "cache").mkdir(parents=True, exist_ok=True)
    shutil.copy(TARBALL, scratch / name / "cache/pocl-6.0.tar.gz")
    return [CLSETUP, "install", "--yes", "--offline", "--profile", profile, "--set", "pocl=6.0",
            "--cache", scratch / name / "cache", *places(name)]


def places(name):
    return ["--prefix", scratch / name / "store", "--vendors", scratch / name / "vendors"]


def cuda_profile():
    return "wsl-nvidia" if facts()["wsl"]["version"] else "linux-nvidia"


@functools.cache
def choices(profile):
    """Both sides build with the LLVM and the toolkit that clsetup chooses."""
    plan = json.loads(run(*install_command("plan", profile), "--no-verify", "--dry-run", "--json", check=False))
    need("error" not in plan, f"what a build needs: {plan.get('error', {}).get('message')}")
    return plan["choices"]


def vendors_with(name, library):
    (scratch / name).mkdir(exist_ok=True)
    (scratch / name / "only.icd").write_text(f"{library}\n")
    return environment(f"{name}-home", OCL_ICD_VENDORS=f"{scratch / name}/")


def add_neighbours(name):
    (scratch / name / "vendors").mkdir(parents=True)
    for entry in pathlib.Path("/etc/OpenCL/vendors").glob("*.icd"):
        if entry.name != "clsetup-pocl.icd":
            shutil.copy(entry, scratch / name / "vendors")


@functools.cache
def ours(profile):
    """Installs beside the ICDs that this machine has. Gives the seconds, and an environment for it alone."""
    choices(profile)
    command = install_command("ours", profile)
    add_neighbours("ours")
    took = seconds(*command, env=environment("ours"))
    return took, vendors_with("ours-alone", (scratch / "ours/store/current/pocl.icd").read_text().strip())


def by_hand(name, *options, cores=CORES):
    """Builds as the forums say, with only the patch that CUDA 13 needs. Gives the seconds."""
    chosen = choices(cuda_profile())
    top = scratch / name
    top.mkdir()
    run("tar", "-xf", TARBALL, "-C", top, "--strip-components=1")
    if int(chosen["cuda"]["version"].split(".")[0]) >= 13:
        run("patch", "-d", top, "-p1", "-i", *CHECKOUT.glob("recipes/pocl/6.0/*-cuda-13.patch"))
    toolkit = chosen["cuda"]["path"]
    flags = f"-L/usr/lib/wsl/lib -L{toolkit}/lib64/stubs"
    pinned = ["taskset", "-c", ",".join(map(str, cores))]
    return (seconds(*pinned, "cmake", "-S", top, "-B", top / "build", f"-DCMAKE_C_FLAGS={flags}",
                    f"-DCMAKE_CXX_FLAGS={flags}", "-DENABLE_CUDA=ON", "-DENABLE_HOST_CPU_DEVICES=OFF",
                    f"-DWITH_LLVM_CONFIG={chosen['llvm']['path']}", f"-DCUDA_TOOLKIT_ROOT_DIR={toolkit}",
                    f"-DCMAKE_INSTALL_PREFIX={top}/prefix", f"-DPOCL_INSTALL_ICD_VENDORDIR={top}/prefix/vendors",
                    *options)
            + seconds(*pinned, "make", "-C", top / "build", f"-j{len(cores)}"))


def installed_by_hand(name):
    run("make", "-C", scratch / name / "build", "install/fast")
    return environment(f"{name}-home", OCL_ICD_VENDORS=f"{scratch / name}/prefix/vendors/")


@functools.cache
def forum():
    """The forum recipe and its suite, one test at a time. A git checkout builds as Debug."""
    start = time.monotonic()
    by_hand("forum", "-DCMAKE_BUILD_TYPE=Debug")
    env = installed_by_hand("forum")
    said = run("ctest", "-L", "cuda", "-E", "^pocl_version_check$", env={**env, "POCL_DEVICES": "cuda"},
               cwd=scratch / "forum/build", check=False)
    if len(re.findall(r"Test +#\d+: .* Passed", said)) < 50:
        raise RuntimeError(f"the forum recipe's suite did not run:\n{said[-2000:]}")
    return time.monotonic() - start, env


@functools.cache
def plain_release():
    """PoCL with all of its own optimisation, and none of clsetup's."""
    by_hand("plain", "-DCMAKE_BUILD_TYPE=Release", "-DENABLE_TESTS=OFF", "-DENABLE_EXAMPLES=OFF",
            "-DDEFAULT_ENABLE_IPO=OFF")
    return installed_by_hand("plain")


def clean_up():
    """As root, an install also marks packages."""
    if (scratch / "ours/store").exists():
        run(CLSETUP, "uninstall", "--yes", *places("ours"), env=environment("ours"))
    folder.cleanup()
