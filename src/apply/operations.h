/* All that is ever done as root. */
#pragma once

#include "base/journal.h"
#include "base/record.h"

/* By the request's "op":
 *   packages {manager, names, forbidden, proxies}   -> {packages}
 *   keep     {manager, files}                       -> {packages}
 *   open     {prefix}                               takes the lock of the store for the rest
 *   record   {requested, added, kept}
 *   publish  {stage, receipt}                       -> {generation}
 *   discard  {generation}
 *   activate {vendors, generation} */
bool operation_run(const json_t *request, const struct journal *journal, json_t **reply,
                   struct error *err);
