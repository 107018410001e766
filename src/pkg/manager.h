/* The package managers, as data: their commands, and how their answers read. */
#pragma once

#include "base/journal.h"

/* What installing some packages would do. */
struct simulation {
    strv unknown; /* names that it does not have */
    strv added;
    strv changed; /* installed already; pacman does not tell them from those that it adds */
    strv removed;
    long download_bytes; /* 0 when it does not say */
    struct proc_result result;
};

/* Commands are words with spaces between them; names or files follow as further arguments. */
struct manager {
    const char *name;
    const char *refresh; /* NULL where refreshing alone is unsafe */
    const char *lists;   /* the folder of its package lists */
    const char *simulate;
    bool simulate_needs_root;
    const char *sizes; /* prints what is to be downloaded, where `simulate` does not */
    const char *install;
    const char *unattended; /* options without which `install` may ask, or stop */
    void (*read_simulation)(strv lines, struct simulation *simulation);
    const char *unknown;    /* a regular expression whose first group is a name that it lacks */
    const char *locked;     /* a glob for the line that says that another program holds its lock */
    const char *owner;      /* prints the packages of each file, first on its line */
    const char *automatic;  /* prints those of the packages that it may remove by itself */
    const char *keep[2];    /* marks packages as wanted; tried in turn */
    const char *release[2]; /* takes that mark back */
    const char *reinstall, *remove; /* for a user to run */
};

/* NULL if there is none of that name. */
const struct manager *manager_find(const char *name);
strv manager_names(void);
strv manager_command(const char *command, strv arguments);
