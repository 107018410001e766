#include "pkg/packages.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/interrupt.h"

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

static const char *repair_for(const struct manager *manager, const struct proc_result *result,
                              const char *otherwise)
{
    if (any_line(result, manager->locked))
        return "Let the other program finish, then run the command again.";
    for (size_t i = 0; i < COUNT(manager->repairs) && manager->repairs[i].sign; i++)
        if (any_line(result, manager->repairs[i].sign))
            return manager->repairs[i].hint;
    return otherwise;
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
    FOR_EACH (added, simulation->added)
        if (strv_glob(request->forbidden, *added))
            return FAIL(err, ERROR_UNFIT,
                        "clsetup never installs or changes an NVIDIA driver: under WSL a Linux one "
                        "hides that of Windows. Find the package that asks for it, and install "
                        "the others yourself.",
                        "installing %s would also install %s", names, *added);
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
    if (simulation.unknown.count)
        return FAIL(err, ERROR_UNFIT,
                    repair_for(manager, &simulation.result,
                               "Check the network and the package sources, and run the command "
                               "again. Or choose another LLVM with --set llvm=VERSION."),
                    "%s has no package %s", manager->name, strv_join(simulation.unknown, ", "));
    const char *retry = "Put that right, then run the command again.";
    /* dnf ends a good simulation with status 1, as it answers its own question with no. */
    if (!simulation.added.count &&
        !journal_judge(&simulation.result, manager->name,
                       repair_for(manager, &simulation.result, retry), err))
        return false;
    const struct proc_result result = run(manager, manager->install, request->names, journal);
    *added = simulation.added;
    return journal_judge(&result, manager->name, repair_for(manager, &result, retry), err);
}

bool packages_keep(const char *manager_name, strv files, const struct journal *journal, strv *kept,
                   struct error *err)
{
    const struct manager *manager = manager_find(manager_name);
    if (!manager->owner || !files.count)
        return true;
    /* This fails when one file has no owner, and still prints the others'. */
    const strv lines = run(manager, manager->owner, files, journal).out;
    strv owners = {0};
    FOR_EACH (line, lines) {
        const strv found = str_match(*line, "^([^ :]+)(:|$)");
        if (found.count)
            strv_add_new(&owners, found.items[1]);
    }
    if (owners.count && manager->automatic)
        owners = run(manager, manager->automatic, owners, journal).out;
    if (!owners.count)
        return true;
    struct proc_result result = {0};
    for (size_t i = 0; i < COUNT(manager->keep) && manager->keep[i] && !result.ok; i++)
        result = run(manager, manager->keep[i], owners, journal);
    if (result.ok)
        *kept = owners;
    return journal_judge(&result, manager->name, repair_for(manager, &result, NULL), err);
}
