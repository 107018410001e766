/* All that is ever done as root. */
#pragma once

#include "base/journal.h"
#include "base/record.h"

/* By the request's "op":
 *   packages {manager, names, forbidden, proxies}   -> {packages}
 *   keep, release {manager, names}
 *   repair, undo {repair}
 *   unlink   {prefix, vendors}
 *   open     {prefix, generation, process}   locks the store for the rest, if that one is active
 *   record   {changes}
 *   publish  {stage, below, receipt}                -> {generation}
 *   register, rollback {vendors, generation}
 *   settle, prune, unregister, remove */
bool operation_run(const json_t *request, const struct journal *journal, json_t **reply,
                   struct error *err);
