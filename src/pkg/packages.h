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
/* As root: marks the packages that own `files`, so that autoremove leaves them. */
bool packages_keep(const char *manager_name, strv files, const struct journal *journal, strv *kept,
                   struct error *err);
