/* What each command is given: the options, the caller, and the places that they lead to. */
#pragma once

#include "apply/helper.h"
#include "plan/plan.h"

struct options {
    const char *profile, *prefix, *vendors, *cache, *mirror, *sysroot, *facts;
    const char *from, *sha256;
    const char *application, *device, *save, *compare;
    strv settings, recipes, accepted, build_options;
    long jobs, to;
    bool user, offline, no_verify, dry_run, yes, rebuild, quick, all, if_changed, fix, report;
    bool json, verbose, quiet, help, version;
    strv arguments; /* what follows the command */
    strv warnings;  /* about the command line itself */
};

/* One run of one command. */
struct context {
    struct options options;
    struct places places;
    const char *config;
    struct helper helper; /* running already under `sudo clsetup install` */
    struct journal journal;
    json_t *json; /* the command's answer, for --json; a failure is added to it */
};

/* Whether --sysroot or --facts stands in for this machine. */
bool options_name_machine(const struct options *options);

/* Under sudo, goes on as the user who called. With `keep_root`, starts the helper first. */
bool caller_become(struct context *context, bool keep_root, struct error *err);

/* Fills the places from the options and the XDG variables. Only a command that `writes` makes a
 * folder for them. */
bool places_choose(struct context *context, bool writes, struct error *err);
/* Moves the work folders off a Windows drive. */
bool places_leave_windows(struct context *context, bool writes, struct error *err);
/* Sets the prefix and the vendors folder by the options. */
void places_place_store(struct context *context);
/* That of --user; NULL without a home. */
const char *places_user_prefix(void);
/* Whether changing the store and an entry in each of these folders needs root. */
bool places_need_root(const struct context *context, strv vendors);
/* Of the folders of these repairs, and these others, those that only root can change. */
strv places_closed(repair_list repairs, strv vendors);
/* The options that lead another command to this store. */
strv places_options(const struct context *context);
/* Those, and the one for its vendors folder: all that an install needs to come here again. */
strv places_install_options(const struct context *context);
/* One of clsetup's commands for this store, to paste. */
const char *places_command(const struct context *context, const char *command);

/* stores.c: unless the options name a store, points the places at the one that is there: the
 * system's, the user's own, or the one that is registered. Reads no file. */
void places_find_store(struct context *context);
/* The same; or else at a store that is gone, if its entry is left. */
void places_find_remains(struct context *context);
/* Finds the store, reads it, and takes the vendors folder that it was registered in. */
bool places_read_store(struct context *context, struct store *store, struct error *err);
/* The vendors folders with an entry that leads to the store, as far as they can be found without
 * its record. */
strv places_entries(const struct context *context);
/* Lines that give this command for each other store that is known; none if there is none. */
strv places_elsewhere(const struct context *context, const char *command);
/* Fails unless the store has an active generation. */
bool places_expect_install(const struct context *context, struct error *err);

/* siting.c: fails where `dir`, which that option moves, cannot be a folder. */
bool siting_check_folder(const char *option, const char *dir, struct error *err);
/* That for each place, and that they are not in each other's way. */
bool siting_check(const struct context *context, struct error *err);
strv siting_warnings(const struct context *context, const struct plan *plan);
