"""Usage: schema.py PAGE.scd

Prints where the manual page and the tables in src/recipe/ disagree, and then exits with 1.
"""
import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src"
CHAPTERS = {
    "PROFILES": ["profile"],
    "POCL RECIPES": ["pocl"],
    "CUDA RECIPES": ["cuda"],
    "PACKAGES RECIPES": ["packages"],
    "COMMON SECTIONS": ["profile", "pocl"],
}
MARKS = ("list", "words", "required")


def describe(kind, section, key, marks):
    return f"{kind}: [{section}] {key} ({', '.join(m for m in MARKS if m in marks.lower())})"


def in_source():
    for file in ("profile.c", "recipe.c"):
        text = subprocess.check_output(
            ["cc", "-E", "-P", "-D_GNU_SOURCE", f"-I{SOURCE}", SOURCE / "recipe" / file], text=True)
        for kind, table in re.findall(r"section_spec (\w*?)_?schema\[\] = (.*?);", text, re.S):
            for name, rest in re.findall(r'\{"([\w-]+)",([^{}]*)', table):
                if "VALUE_" not in rest:
                    section = name + (" LABEL" if "sizeof" in rest else "")
                    continue
                # schema_fill() asks for the format itself.
                marks = "required" if "VALUE_FORMAT" in rest else rest.rsplit(",", 1)[1]
                yield describe(kind or "profile", section, name, marks)
    for fact in re.findall(r'^    \{"([\w.]+)",', (SOURCE / "recipe/vars.c").read_text(), re.M):
        if not fact.startswith(("opencl.", "command.")):  # only an application's file has those
            yield f"fact: {fact}"


def keys_of(text):
    return re.findall(r"^\*(\w+)\* = (.*)", text, re.M)


def parts(pattern, text):
    pieces = re.split(pattern, text, flags=re.M)
    return dict(zip(pieces[1::2], pieces[2::2]))


def in_manual(text):
    chapters = parts(r"^# (.*)", text)
    common = keys_of(chapters["COMMON KEYS"])
    for chapter, kinds in CHAPTERS.items():
        for section, body in parts(r"^## \[(.*)\]", chapters[chapter]).items():
            keys = keys_of(body)
            if section.endswith(" LABEL"):
                keys += [key for key in common if key[0] == "when"]
            elif section in ("profile", "recipe"):
                keys += [key for key in common if key[0] != "when"]
            yield from (describe(kind, section, *key) for kind in kinds for key in keys)
    for line in re.findall(r"^\*.*", chapters["FACTS"], re.M):
        yield from (f"fact: {fact}" for fact in re.findall(r"\*([\w.]+)\*", line))


source, manual = set(in_source()), set(in_manual(Path(sys.argv[1]).read_text()))
for line in sorted(source ^ manual):
    print("missing from the page:" if line in source else "only in the page:", line)
sys.exit(source != manual)
