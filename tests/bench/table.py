"""Usage: [POCL_TARBALL=FILE] table.py [ROW...]

Measures each row of docs/speed.md beside its baseline, and exits with 1 if one misses its limit.
"""
import functools
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time

from harness import (CHECKOUT, CLSETUP, CORES, Lacking, add_neighbours, by_hand, choices, clean_up, cuda_profile,
                     environment, facts, forum, install_command, need, ours, places, plain_release, run, scratch,
                     seconds, vendors_with)

missed = []


def show(what, value, baseline, unit, most=None, least=None):
    """The limits are for the ratio, or without a baseline for the value."""
    measure = value / baseline if baseline else value
    limit = f"at most {most}" if most else f"at least {least}" if least else ""
    met = measure <= most if most else measure >= least if least else True
    against = f"{baseline:9.1f} {measure:6.3f}" if baseline else ""
    print(f"{what:52} {unit:8} {value:9.2f} {against:16}  {limit}{'' if met else ': MISSED'}".rstrip(), flush=True)
    if not met:
        missed.append(what)


def gpu_profile():
    need(facts()["gpus"], "an NVIDIA GPU")
    return cuda_profile()


def on_ours():
    return ours(gpu_profile())[1]


def on_nvidia():
    gpu_profile()
    env = vendors_with("nvidia", "libnvidia-opencl.so.1")
    said = run(CLSETUP, "compile", CHECKOUT / "src/bench/kernels/copy.cl", "--json", env=env, check=False)
    need(json.loads(said).get("ok"), "NVIDIA's own OpenCL")
    return env


def figures(env):
    return {row["name"]: row["value"] for row in json.loads(run(CLSETUP, "bench", "--json", env=env))["results"]}


@functools.cache
def our_figures():
    return figures(on_ours())


@functools.cache
def rival(name):
    if name == "cublas":
        toolkit = choices(gpu_profile())["cuda"]["path"]
        flags = [f"-I{toolkit}/include", f"-L{toolkit}/lib64", f"-Wl,-rpath,{toolkit}/lib64", "-lcublas", "-lcudart"]
    else:
        flags = [*shlex.split(run("pkg-config", "--cflags", "--libs", "clblast", check=False)), "-lOpenCL"]
    run("cc", "-O2", "-o", scratch / name, CHECKOUT / f"tests/bench/{name}.c", *flags, "-lm", check=False)
    need((scratch / name).exists(), f"the development files of {name}")
    return scratch / name


def rate(name, env=None):
    return statistics.median(float(run(rival(name), env=env)) for _ in range(3))


def install():
    show("Install and verify / the forum recipe and its suite", ours(gpu_profile())[0], forum()[0], "s", most=0.25)


def import_():
    """From the file to a verified install, with cold caches, beside the ICDs that this machine has."""
    on_ours()
    archive = scratch / "ours.tar.gz"
    run(CLSETUP, "export", archive, *places("ours"), env=environment("ours"))
    times = []
    for name in ("import-1", "import-2", "import-3"):
        add_neighbours(name)
        times.append(seconds(CLSETUP, "install", "--yes", "--offline", "--from", archive, *places(name),
                             env=environment(name)))
        status = json.loads(run(CLSETUP, "status", "--json", *places(name), env=environment(name)))
        run(CLSETUP, "uninstall", "--yes", *places(name), env=environment(name))
        if not status["generations"][0]["verified"]:
            raise RuntimeError(f"the import is not verified: {status}")
    show("Import and verify / the forum recipe and its suite", statistics.median(times), forum()[0], "s", most=0.05)
    show("The archive", archive.stat().st_size / 1e6, None, "MB")


def two_cores():
    """It needs no GPU: clsetup plans for a fake one, and is stopped after the build."""
    need(len(CORES) >= 2, "two cores")
    baseline = by_hand("forum-2", "-DCMAKE_BUILD_TYPE=Debug", cores=CORES[:2])
    run("make", "-C", CHECKOUT, f"BUILD={scratch}", scratch / "fakes/libcuda.so.1")
    (scratch / "fakes/fake-gpus").write_text("cuda 99000\ngpu 8 9 Fake\n")
    command = ["taskset", "-c", f"{CORES[0]},{CORES[1]}", *install_command("ours-2", cuda_profile()), "--jobs", "2"]
    libraries = os.pathsep.join(filter(None, [str(scratch / "fakes"), os.environ.get("LD_LIBRARY_PATH")]))
    began = {}
    with subprocess.Popen([str(word) for word in command], env=environment("ours-2", LD_LIBRARY_PATH=libraries),
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as child:
        for line in child.stderr:
            began[line.strip()] = time.monotonic()
            if line.startswith("==> Stage"):
                child.terminate()
    if "==> Stage the install" not in began:
        raise RuntimeError("\n".join(began))
    took = began["==> Stage the install"] - began["==> Configure PoCL"]
    show("Configure and build, 2 cores / the forum recipe", took, baseline, "s", most=0.45)


def clblast():
    show("SGEMM / CLBlast on the forum recipe's install", our_figures()["sgemm-4096"], rate("clblast", forum()[1]),
         "GFLOP/s", least=1.25)


def cublas():
    show("SGEMM / cuBLAS", our_figures()["sgemm-4096"], rate("cublas"), "GFLOP/s", least=0.88)


def nvidia():
    env = on_nvidia()
    theirs = figures(env)
    show("SGEMM / the same on NVIDIA's OpenCL", our_figures()["sgemm-4096"], theirs["sgemm-4096"], "GFLOP/s",
         least=0.9)
    show("CLBlast / the same on NVIDIA's OpenCL", rate("clblast", on_ours()), rate("clblast", env), "GFLOP/s")


def runtime():
    """The two sides take turns, as a shared machine's speed drifts."""
    limits = {"alloc-host-ptr": ("A kernel on CL_MEM_ALLOC_HOST_PTR", 1.1),
              "use-host-ptr": ("A kernel on CL_MEM_USE_HOST_PTR", 1.1),
              "map": ("Map and unmap", 1.1),
              "cached-build": ("A cached build", 2),
              "cold-build": ("A cold build", 1),
              "launch-and-wait": ("Launch and wait", 0.8),
              "launch": ("A stream of launches", 0.8),
              "upload": ("Upload", 1),
              "download": ("Download", 1)}
    sides = [on_ours(), on_nvidia()]
    run("cc", "-O2", "-o", scratch / "costs", CHECKOUT / "tests/bench/costs.c", "-lOpenCL", "-lm")
    turns = [[dict(line.split() for line in run(scratch / "costs", env=env).splitlines()) for env in sides]
             for _ in range(7)]
    for name, (what, most) in limits.items():
        mine, theirs = (statistics.median(float(turn[side][name]) for turn in turns) for side in (0, 1))
        show(f"{what} / NVIDIA's OpenCL", mine, theirs, "us", most=most)


def clpeak(env):
    need(shutil.which("clpeak"), "clpeak")
    rows = (line.split(":") for line in run("clpeak", "--compute-sp", env=env).splitlines() if " float" in line)
    return {name.strip(): float(value) for name, value in rows}


def patches():
    """What the recipe's flags and patches do to other programs."""
    mine = our_figures()
    env = plain_release()
    plain = figures(env)
    show("Building a kernel / plain PoCL as Release", mine["build"], plain["build"], "ms")
    show("A launch / plain PoCL as Release", mine["launch"], plain["launch"], "us")
    show("SGEMM / plain PoCL as Release", mine["sgemm-4096"], plain["sgemm-4096"], "GFLOP/s")
    show("CLBlast / plain PoCL as Release", rate("clblast", on_ours()), rate("clblast", env), "GFLOP/s")
    mine, plain = clpeak(on_ours()), clpeak(env)
    for name, value in mine.items():
        show(f"clpeak, {name} / plain PoCL as Release", value, plain[name], "GFLOP/s")


def quick():
    on_ours()
    took = seconds(CLSETUP, "verify", "--quick", *places("ours"), env=environment("ours"), times=3)
    show("verify --quick", took, None, "s", most=5)


def if_changed():
    ours(cuda_profile() if facts()["gpus"] else "cpu")
    how = {"env": environment("ours"), "times": 101}
    took = seconds(CLSETUP, "verify", "--if-changed", *places("ours"), **how) - seconds("/bin/true", **how)
    show("verify --if-changed, beyond /bin/true", 1000 * took, None, "ms", most=20)


def plan():
    run("make", "-C", CHECKOUT, f"BUILD={scratch}", scratch / "fakes/libcuda.so.1")
    run("bash", "-ec", '. "$tests/cli/machine.bash"; exits() { :; }; has() { :; }; lacks() { :; }; machine "$0"',
        "ubuntu-24.04-distro-pocl", env=environment("tools", tests=CHECKOUT / "tests", tmp=scratch, build=scratch))
    command = [str(CLSETUP), "plan", "--sysroot", str(scratch / "root")]
    show("plan --sysroot", seconds(*command, times=11), None, "s", most=0.3)
    # The kernel counts a child's peak from before its exec, so a small process must start it.
    need(shutil.which("time"), "GNU time")
    run("time", "-f", "%M", "-o", scratch / "peak", *command)
    show("plan --sysroot, with its libraries", int((scratch / "peak").read_text()) / 1000, None, "MB", most=30)


def main(names):
    rows = {row.__name__.strip("_").replace("_", "-"): row
            for row in (install, import_, two_cores, clblast, cublas, nvidia, runtime, quick, if_changed, plan, patches)}
    if set(names) - set(rows):
        sys.exit(f"{__doc__}\nThe rows are: {' '.join(rows)}")
    print(f"{facts()['cpu']['model']}, {len(CORES)} cores;", ", ".join(gpu["name"] for gpu in facts()["gpus"]) or "no GPU")
    print(f"{'':61} {'clsetup':>9} {'baseline':>9} {'ratio':>6}", flush=True)
    try:
        for name in names or rows:
            try:
                rows[name]()
            except Lacking as lack:
                print(f"{name}: left out, for lack of {lack}", flush=True)
    finally:
        clean_up()
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
