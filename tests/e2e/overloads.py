"""Usage: overloads.py CLANG FOLDER NAME...
Writes programs to FOLDER that call every built-in function which Clang's header declares for a
device with the extensions and features NAME. A file's name begins with its -cl-std. Vectors of 8
and 16 take most of the time, and are left out unless $ALL_OVERLOADS is set."""
import collections
import os
import pathlib
import re
import subprocess
import sys

CALLS_IN_PROGRAM = 2000
PROTOTYPE = re.compile(r"^\s*([\w *]+?)\s*\b(\w+)\s*\(([^()]*)\)\s*;", re.M)
ATTRIBUTE = re.compile(r"__attribute__\s*\(\(\w+\)\)")
TYPE_WORD = re.compile(r"const|volatile|unsigned|__\w+|\w+_t|memory_\w+|cl_mem_fence_flags|atomic_\w+"
                       r"|(read|write)_only|void|bool|(u?(char|short|int|long)|half|float|double)\d*")


def type_of(parameter):
    words = parameter.replace("*", " * ").split()
    return " ".join(word for word in words if word == "*" or TYPE_WORD.fullmatch(word))


def prototypes(clang, standard, names):
    names = [name for name in names if standard == "CL3.0" or not name.startswith("__opencl_c_")]
    text = subprocess.run(
        [clang, "-target", "nvptx64", "-xcl", f"-cl-std={standard}", "-cl-no-stdinc", "-E", "-P", "-w", "-Xclang",
         "-cl-ext=-all," + ",".join("+" + name for name in names), *(f"-D{name}=1" for name in names), "-"],
        input="#include <opencl-c.h>", capture_output=True, text=True, check=True).stdout
    found = PROTOTYPE.findall(ATTRIBUTE.sub("", text))
    # Clang 14's header also has some functions on half that OpenCL does not.
    left_out = r"(depth|msaa)_t|typedef|\b(vload|vstore) |fast_\w+ half" + ("" if os.environ.get("ALL_OVERLOADS") else r"|[a-z](8|16)\b")
    return {(type_of(result), name, tuple(type_of(p) for p in parameters.split(",") if p.strip() not in ("", "void")))
            for result, name, parameters in found
            if not re.search(left_out, f"{result} {name} {parameters}")}


def is_opaque(parameter):
    return "image" in parameter or parameter == "sampler_t"


def argument(parameter, place):
    if "event_t" in parameter:
        return "event" if parameter == "event_t" else "&event"
    if is_opaque(parameter):
        return "the_" + parameter.replace(" ", "_")
    return f"*({parameter} global *)({place})"


def kernel(name, overloads):
    opaque = sorted({p for _, (_, _, parameters) in overloads for p in parameters if is_opaque(p)})
    return (f"kernel void call_{name}(global char *in{''.join(f', {p} {argument(p, None)}' for p in opaque)}) {{\n"
            "event_t event = 0;\n" + "".join(call(number, *overload) + "\n" for number, overload in overloads) + "}\n")


def call(number, result, name, parameters):
    """Its arguments come from memory of its own and its result goes there, so that it is really compiled."""
    place = f"in + {1024 * number}"
    arguments = (argument(p, f"{place} + {128 * i + 128}") for i, p in enumerate(parameters))
    target = {"void": "", "event_t": "event = "}.get(result, f"*({result} volatile global *)({place}) = ")
    return f"{target}{name}({', '.join(arguments)});"


def write(folder, standard, overloads):
    for first in range(0, len(overloads), CALLS_IN_PROGRAM):
        kernels = collections.defaultdict(list)
        for number, overload in enumerate(overloads[first:first + CALLS_IN_PROGRAM]):
            kernels[overload[1]].append((number, overload))
        (folder / f"{standard}-{first}.cl").write_text("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + "".join(
            kernel(name, calls) for name, calls in kernels.items()))


def main(clang, folder, *names):
    new, old = (prototypes(clang, standard, names) for standard in ("CL3.0", "CL1.2"))
    only_old = {overload for overload in old if overload not in new or any("event_t *" in p for p in overload[2])}
    for standard, overloads in ("CL3.0", new), ("CL1.2", only_old):
        write(pathlib.Path(folder), standard, sorted(overloads, key=lambda overload: overload[1:]))
    print(len(new) + len(only_old), "overloads")


main(*sys.argv[1:])
