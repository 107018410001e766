"""Reading the file-system calls of one process from strace's output."""
import collections
import dataclasses
import os
import re

TRACED = "trace=%file,read,write,sendfile,getdents64,ftruncate,fsync,syncfs,flock,fchmod"
CHANGES = re.compile(
    r"(mkdir|rmdir|unlink|rename|symlink|link|f?chmod|utimensat|write|sendfile|ftruncate|fsync"
    r"|syncfs|flock)|open.*O_(CREAT|WRONLY|RDWR)"
)


@dataclasses.dataclass
class Call:
    name: str
    line: str
    paths: list
    only: list  # strace's options that choose the calls among which it is counted
    number: int

    @property
    def changes(self):
        return bool(CHANGES.match(self.line))

    def touches(self, *folders):
        return any(f"{path}/".startswith(f"{top}/") for path in self.paths for top in folders)

    def injection(self, fault):
        what = "signal" if fault in ("KILL", "INT") else "error"
        return self.only + ["-e", f"inject={self.name}:{what}={fault}:when={self.number}"]


def paths_of(name, arguments):
    if name in ("read", "write"):  # the rest is data
        return re.findall(r"^\d+<(.*?)>", arguments)
    found = re.findall(r'<(/.*?)>(?:, "(.*?)")?|"(/.*?)"', arguments)
    return [alone or os.path.join(folder, rest).rstrip("/") for folder, rest, alone in found]


def parse(trace):
    made = []
    counts = collections.Counter()
    for line in trace.splitlines():
        found = re.match(r"(\w+)\((.*)\) += ", line)
        if not found or found[1] == "execve":
            continue
        paths = paths_of(*found.groups())
        # How often a pipe is read varies, so a read is counted among those of its own file.
        only = ["-P", paths[0]] if found[1] == "read" and paths else []
        key = (found[1], *only)
        counts[key] += 1
        made.append(Call(found[1], line, paths, only, counts[key]))
    return made


def unsynced_renames(made):
    """Before a rename, what it moves and that one's folder are synced; after it, its new folder."""
    problems = []
    dirty = set()
    owed = None
    renames = 0
    for call in made:
        if not call.changes or " = -1 " in call.line or not call.paths:
            continue
        path = call.paths[-1] if call.name.startswith("symlink") else call.paths[0]
        if call.name == "fsync":
            dirty.discard(path)
            owed = None if owed == path else owed
        elif call.name.startswith("rename"):
            renames += 1
            late = [other for other in dirty if f"{other}/".startswith(f"{path}/")]
            late += dirty & {os.path.dirname(path)}
            if late or owed:
                problems.append(f"{call.line} comes before a sync of {late or owed}")
            owed = os.path.dirname(call.paths[1])
        elif call.name in ("write", "sendfile", "ftruncate"):
            dirty.add(path)
        elif call.name.startswith(("open", "mkdir", "symlink")):
            dirty.add(os.path.dirname(path))
    return problems + [f"{owed} is never synced"] * bool(owed) + ["no rename"] * (not renames)
