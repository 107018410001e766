#include "detect/parts.h"

static const char *value_of(const char *release, const char *key)
{
    const strv found = str_match_line(release, str_fmt("^[ \t]*%s=(.*)$", key));
    const char *value = found.count ? str_unquote(str_trim(found.items[1])) : "";
    return *value ? value : NULL;
}

void detect_distro(const struct root *root, struct facts *facts)
{
    const char *release =
        root_text(root, "/etc/os-release") ?: root_text(root, "/usr/lib/os-release");
    const char *id = value_of(release, "ID") ?: "unknown";
    facts->distro = (struct distro){
        .id = id,
        .version = value_of(release, "VERSION_ID") ?: "",
        .name = value_of(release, "PRETTY_NAME") ?: id,
        .codename = value_of(release, "UBUNTU_CODENAME")
                        ?: value_of(release, "DEBIAN_CODENAME")
                        ?: value_of(release, "VERSION_CODENAME"),
        .like = str_split(value_of(release, "ID_LIKE"), " "),
    };
}

struct distro detect_own_distro(void)
{
    const struct root root = root_open(NULL);
    struct facts facts = {0};
    detect_distro(&root, &facts);
    return facts.distro;
}
