/* What a shared library says to the dynamic linker. It is read, and never loaded. */
#pragma once

#include "detect/facts.h"

struct elf {
    library_list needed; /* each with the symbol versions that are asked of it */
    strv folders;        /* where those are sought first */
    strv versions;       /* the symbol versions that it defines */
};

/* Empty for any other kind of file. */
struct elf elf_read(const char *path);
