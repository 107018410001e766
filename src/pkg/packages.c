#include "pkg/packages.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/interrupt.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    LOCK_WAIT_S = 900,
    LOCK_POLL_S = 2,
    FRESH_S = 24 * 60 * 60,
};

static bool any_line(const struct proc_result *result, const char *pattern)
{
    FOR_EACH (line, result->lines)
        if (str_glob(*line, pattern))
            return true;
    return false;
}

/* Runs one of the manager's commands, again and again while another program holds its lock. */
static struct proc_result run(const struct manager *manager, const char *command, strv arguments,
                              const struct journal *journal)
{
    const struct proc proc = {
        .argv = manager_command(command, arguments),
        .env = env_with(env_clean(), STRV("DEBIAN_FRONTEND=noninteractive", "NEEDRESTART_MODE=l")),
        .must_finish = command == manager->install,
    };
    const double deadline = clock_seconds() + LOCK_WAIT_S;
    for (bool first = true;; first = false) {
        const struct proc_result result = journal_run(journal, proc);
        if (result.ok || !any_line(&result, manager->locked) || clock_seconds() > deadline)
            return result;
        if (first)
            journal_say(journal, EVENT_NOTE,
                        "another program is using %s: waiting up to %d minutes", manager->name,
                        LOCK_WAIT_S / 60);
        sleep(LOCK_POLL_S);
        if (interrupt_pending())
            return result;
    }
}

static const char *hint_for(const struct manager *manager, const struct proc_result *result,
                            const char *otherwise)
{
    return any_line(result, manager->locked)
               ? "Let the other program finish, then run the command again."
               : otherwise;
}

struct simulation packages_simulate(const struct package_request *request,
                                    const struct journal *journal)
{
    const struct manager *manager = manager_find(request->manager);
    struct simulation simulation = {
        .result = run(manager, manager->simulate, request->names, journal),
    };
    manager->read_simulation(simulation.result.lines, &simulation);
    FOR_EACH (line, simulation.result.lines) {
        const strv found = str_match(*line, manager->unknown);
        if (found.count)
            strv_add_new(&simulation.unknown, found.items[2]);
    }
    return simulation;
}

void packages_add_sizes(const struct package_request *request, struct simulation *simulation)
{
    const struct manager *manager = manager_find(request->manager);
    if (manager->sizes)
        manager->read_simulation(
            run(manager, manager->sizes, request->names, &(struct journal){0}).out, simulation);
}

bool packages_lists_fresh(const struct manager *manager)
{
    /* Images ship the folder emptied, so its date alone says nothing. */
    struct stat info;
    return (fs_list(manager->lists, "*Packages*").count || fs_list(manager->lists, "*.db").count) &&
           stat(manager->lists, &info) == 0 && time(NULL) - info.st_mtime < FRESH_S;
}

bool packages_harmless(const struct package_request *request, const struct simulation *simulation,
                       struct error *err)
{
    const char *names = strv_join(request->names, " ");
    if (simulation->removed.count)
        return FAIL(err, ERROR_UNFIT,
                    "clsetup removes no package. If those may go, install the packages yourself, "
                    "then run clsetup again.",
                    "installing %s would remove %s", names, strv_join(simulation->removed, " "));
    const strv coming = strv_concat(simulation->added, simulation->changed);
    FOR_EACH (name, coming)
        if (strv_glob(request->forbidden, *name))
            return FAIL(err, ERROR_UNFIT,
                        "clsetup never installs or changes an NVIDIA driver: under WSL a Linux one "
                        "hides that of Windows. Find the package that asks for it, and install "
                        "the others yourself.",
                        "installing %s would also install %s", names, *name);
    return true;
}

bool packages_install(const struct package_request *request, const struct journal *journal,
                      strv *added, struct error *err)
{
    const struct manager *manager = manager_find(request->manager);
    /* One broken third-party source fails a refresh, and need not stop the install. */
    if (manager->refresh && !run(manager, manager->refresh, (strv){0}, journal).ok)
        journal_say(journal, EVENT_WARNING, "'%s' failed; going on with the lists that there are",
                    manager->refresh);
    const struct simulation simulation = packages_simulate(request, journal);
    if (!interrupt_check(err) || !packages_harmless(request, &simulation, err))
        return false;
    if (simulation.unknown.count) {
        err->output = simulation.result.lines;
        return FAIL(err, ERROR_UNFIT,
                    hint_for(manager, &simulation.result,
                             "Check the network and the package sources, and run the command "
                             "again. Or choose another LLVM with --set llvm=VERSION."),
                    "%s has no package %s", manager->name, strv_join(simulation.unknown, ", "));
    }
    const char *retry = "Put that right, then run the command again.";
    /* dnf ends a good simulation with status 1, as it answers its own question with no. */
    if (!simulation.added.count && !simulation.changed.count &&
        !journal_judge(&simulation.result, manager->name,
                       hint_for(manager, &simulation.result, retry), err))
        return false;
    const strv arguments = strv_concat(str_split(manager->unattended, " "), request->names);
    const struct proc_result result = run(manager, manager->install, arguments, journal);
    *added = simulation.added;
    return journal_judge(&result, manager->name, hint_for(manager, &result, retry), err);
}

/* The other name of a file in /lib or /usr/lib, which are one folder. */
static const char *merged_twin(const char *path)
{
    if (str_starts(path, "/usr/lib"))
        return path + strlen("/usr");
    return str_starts(path, "/lib") ? path_join("/usr", path) : path;
}

strv packages_owning(const struct manager *manager, strv files, const struct journal *journal)
{
    strv owners = {0};
    if (!manager->owner || !files.count)
        return owners;
    /* A package may list the file under /lib or /usr/lib, as a link or as its target. */
    strv names = {0};
    FOR_EACH (file, files) {
        const strv paths = STRV(*file, fs_realpath(*file) ?: *file);
        FOR_EACH (path, paths)
            names = strv_union(names, STRV(*path, merged_twin(*path)));
    }
    /* This fails when one file has no owner, and still prints the others'. */
    const strv lines = run(manager, manager->owner, names, journal).out;
    FOR_EACH (line, lines) {
        /* A name alone, or dpkg's "name, name:architecture: file". */
        const strv found = str_match(*line, "^([^ ]+(, [^ ]+)*)(: |$)");
        const strv listed = str_split(found.count ? found.items[1] : NULL, ", ");
        FOR_EACH (name, listed)
            strv_add_new(&owners, str_ndup(*name, strcspn(*name, ":")));
    }
    return owners;
}

strv packages_automatic(const struct manager *manager, strv names, const struct journal *journal)
{
    return names.count && manager->automatic ? run(manager, manager->automatic, names, journal).out
                                             : names;
}

bool packages_mark(const struct manager *manager, strv names, bool keep,
                   const struct journal *journal, struct error *err)
{
    const char *const *commands = keep ? manager->keep : manager->release;
    struct proc_result result = {.outcome = "has no such mark"};
    for (size_t i = 0; i < COUNT(manager->keep) && commands[i] && !result.ok; i++)
        result = run(manager, commands[i], names, journal);
    return journal_judge(&result, manager->name, hint_for(manager, &result, NULL), err);
}

const struct manager *packages_manager_here(void)
{
    const strv names = manager_names();
    FOR_EACH (name, names) {
        const struct manager *manager = manager_find(*name);
        if (env_which(env_clean(), manager_command(manager->install, (strv){0}).items[0]))
            return manager;
    }
    return NULL;
}
