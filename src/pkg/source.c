#include "pkg/source.h"

#include "base/fs.h"

#include <sys/stat.h>

const struct record source_record =
    RECORD(struct source, FIELD(struct source, url), FIELD(struct source, file),
           FIELD(struct source, sha256), FIELD(struct source, bytes));

bool source_fetch_debian(const struct source *source, const char *dir,
                         const struct journal *journal, struct error *err)
{
    const strv mirrors = str_split(
        proc_output(STRV("apt-get", "indextargets", "--format=$(REPO_URI)", "Label: Debian")),
        "\n");
    if (!mirrors.count)
        return FAIL(err, ERROR_FAILED, "Run 'sudo apt-get update', then try again.",
                    "apt knows no Debian mirror");
    const char *sources = path_join(dir, "sources.list");
    const char *entry =
        str_fmt("deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n",
                mirrors.items[0], source->debian_suite);
    /* apt's mirror may have a login. */
    chmod(dir, 0700);
    if (!fs_mkdirs(path_join(dir, "lists/partial"), err) || !fs_write(sources, entry, err))
        return false;
    /* apt's own user could not write in a private folder, and a default release is not in it. */
    const strv apt = STRV(
        "apt-get", "-q", str_fmt("-oDir::Etc::SourceList=%s", sources),
        "-oDir::Etc::SourceParts=/dev/null", str_fmt("-oDir::State::Lists=%s/lists", dir),
        str_fmt("-oDir::Cache=%s", dir), "-oAPT::Sandbox::User=root", "-oAPT::Default-Release=");
    const strv commands[] = {STRV("update"),
                             STRV("source", "--download-only", source->debian_package)};
    for (size_t i = 0; i < COUNT(commands); i++) {
        const struct proc_result result =
            journal_run(journal, (struct proc){.argv = strv_concat(apt, commands[i]), .dir = dir});
        if (!journal_judge(&result, "apt-get",
                           "Check the network, and that the system's updates are installed: the "
                           "source package is signed with a recent key of Debian's.",
                           err))
            return false;
    }
    return true;
}
