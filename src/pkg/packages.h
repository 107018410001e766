/* Simulating, installing and keeping packages, with any of the managers. */
#pragma once

#include "pkg/manager.h"

struct package_request {
    const char *manager;
    strv names;
    strv forbidden; /* globs for packages that must not come along */
};

/* Needs no root unless the manager says so, and changes nothing. */
struct simulation packages_simulate(const struct package_request *request,
                                    const struct journal *journal);
/* Completes a good simulation's download size, where that takes a command of its own. */
void packages_add_sizes(const struct package_request *request, struct simulation *simulation);
/* Whether the lists are recent enough to trust when they lack a name. */
bool packages_lists_fresh(const struct manager *manager);
/* Fails if the simulation would remove a package or bring a forbidden one. */
bool packages_harmless(const struct package_request *request, const struct simulation *simulation,
                       struct error *err);

/* As root: refreshes the lists, simulates and installs, waiting for the manager's lock. */
bool packages_install(const struct package_request *request, const struct journal *journal,
                      strv *added, struct error *err);
/* As root: marks packages so that autoremove leaves them, or takes that back. */
bool packages_mark(const struct manager *manager, strv names, bool keep,
                   const struct journal *journal, struct error *err);

/* The installed packages that list these files, whether or not the files are still there. */
strv packages_owning(const struct manager *manager, strv files, const struct journal *journal);
/* Those that autoremove may take; all of them where the manager does not tell. */
strv packages_automatic(const struct manager *manager, strv names, const struct journal *journal);
/* The first whose program is on PATH, or NULL. */
const struct manager *packages_manager_here(void);
