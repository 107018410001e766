#include "pkg/manager.h"

static void read_apt(strv lines, struct simulation *simulation)
{
    FOR_EACH (line, lines) {
        const strv words = str_split(*line, " ");
        long bytes = 0;
        /* The version that is installed comes in brackets, right after the name. */
        if (words.count >= 3 && str_eq(words.items[0], "Inst") && *words.items[2] == '[')
            PUSH(simulation->changed, words.items[1]);
        else if (words.count >= 2 && str_eq(words.items[0], "Inst"))
            PUSH(simulation->added, words.items[1]);
        else if (words.count >= 2 && strv_has(STRV("Remv", "Purg"), words.items[0]))
            PUSH(simulation->removed, words.items[1]);
        else if (words.count >= 3 && **line == '\'' && str_to_long(words.items[2], &bytes))
            simulation->download_bytes += bytes;
    }
}

/* A heading at the margin, then one indented row a package. */
static void read_dnf(strv lines, struct simulation *simulation)
{
    strv *list = NULL;
    FOR_EACH (line, lines) {
        const strv words = str_split(*line, " ");
        if (str_glob(*line, "Removing*:"))
            list = &simulation->removed;
        else if (str_glob(*line, "Installing*:"))
            list = &simulation->added;
        else if (strv_glob(STRV("Upgrading*:", "Downgrading*:"), *line))
            list = &simulation->changed;
        else if (**line != ' ')
            list = NULL;
        else if (list && words.count && !str_eq(words.items[0], "replacing"))
            PUSH(*list, words.items[0]);
    }
}

static void read_pacman(strv lines, struct simulation *simulation)
{
    FOR_EACH (line, lines) {
        const strv words = str_split(*line, " :");
        long bytes = 0;
        if (words.count == 2 && str_to_long(words.items[1], &bytes)) {
            PUSH(simulation->added, words.items[0]);
            simulation->download_bytes += bytes;
        }
    }
}

/* A sentence at the margin, then indented lines full of names. */
static void read_zypper(strv lines, struct simulation *simulation)
{
    strv *list = NULL;
    FOR_EACH (line, lines) {
        if (str_glob(*line, "The following * going to be REMOVED:"))
            list = &simulation->removed;
        else if (str_glob(*line, "The following * going to be installed:"))
            list = &simulation->added;
        else if (str_glob(*line, "The following * going to be *:"))
            list = &simulation->changed;
        else if (**line != ' ')
            list = NULL;
        else if (list)
            *list = strv_concat(*list, str_split(*line, " "));
    }
}

/* Even when it only looks, apt as root would write its caches and a log. */
#define APT_LOOK                                                                                   \
    " --no-install-recommends --no-auto-remove -oDir::Cache::pkgcache= -oDir::Cache::srcpkgcache=" \
    " -oDir::Log::Planner=/dev/null"

static const struct manager managers[] = {
    {
        .name = "apt",
        /* Or it ends with 0 when it reaches no server. apt 2.0 would refuse --error-on=any. */
        .refresh = "apt-get update -oAPT::Update::Error-Mode=any",
        .lists = "/var/lib/apt/lists",
        .simulate = "apt-get install --simulate" APT_LOOK,
        .sizes = "apt-get install --print-uris -qq" APT_LOOK,
        .install = "apt-get install -y --no-install-recommends --no-remove",
        /* -y does not reach dpkg, which asks before it upgrades an edited configuration file.
         * With a setting to remove unused packages, --no-remove would fail. */
        .unattended = "--no-auto-remove "
                      "-oDPkg::Options::=--force-confdef -oDPkg::Options::=--force-confold",
        .read_simulation = read_apt,
        .unknown = "^E: (Unable to locate package |Package ')([^' ]+)",
        .locked = "E: Could not get lock*",
        .owner = "dpkg-query --search",
        .automatic = "apt-mark showauto",
        .keep = {"apt-mark manual"},
        .release = {"apt-mark auto"},
        .reinstall = "apt-get install --reinstall",
        .remove = "apt-get remove",
    },
    {
        .name = "dnf",
        .refresh = "dnf -y makecache",
        .simulate = "dnf install --assumeno --setopt=install_weak_deps=False",
        .simulate_needs_root = true,
        .install = "dnf install -y --setopt=install_weak_deps=False",
        .read_simulation = read_dnf,
        .unknown = "(No match for argument: )([^ ]+)",
        .locked = "*Failed to obtain * lock*",
        .owner = "rpm --query --queryformat=%{NAME}\\n --file",
        .keep = {"dnf -y mark user", "dnf -y mark install"}, /* dnf 5, dnf 4 */
        .release = {"dnf -y mark dependency", "dnf -y mark remove"},
        .reinstall = "dnf reinstall",
        .remove = "dnf remove",
    },
    {
        .name = "pacman",
        .lists = "/var/lib/pacman/sync",
        /* Arch supports new lists only with an upgrade of everything, which is the owner's call. */
        .simulate = "pacman --sync --needed --noconfirm --print --print-format=%n:%s",
        .install = "pacman --sync --needed --noconfirm",
        .read_simulation = read_pacman,
        .unknown = "^error: (target not found: )([^ ]+)",
        .locked = "*unable to lock database*",
        .owner = "pacman --query --quiet --owns",
        .keep = {"pacman --database --asexplicit"},
        .release = {"pacman --database --asdeps"},
        .reinstall = "pacman --sync",
        .remove = "pacman --remove",
    },
    {
        .name = "zypper",
        .refresh = "zypper --non-interactive refresh",
        .simulate = "zypper --non-interactive install --dry-run --no-recommends",
        .simulate_needs_root = true,
        .install = "zypper --non-interactive install --no-recommends",
        .read_simulation = read_zypper,
        .unknown = "^(No provider of '|Package ')([^']+)' (not )?found",
        .locked = "System management is locked*",
        .remove = "zypper remove",
    },
};

const struct manager *manager_find(const char *name)
{
    for (size_t i = 0; i < COUNT(managers); i++)
        if (str_eq(managers[i].name, name))
            return &managers[i];
    return NULL;
}

strv manager_names(void)
{
    strv names = {0};
    for (size_t i = 0; i < COUNT(managers); i++)
        PUSH(names, managers[i].name);
    return names;
}

strv manager_command(const char *command, strv arguments)
{
    return strv_concat(str_split(command, " "), arguments);
}
