#include "doctor/redact.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/secret.h"
#include "detect/root.h"

#include <ctype.h>
#include <pwd.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

struct secret {
    const char *text, *mask;
};
typedef VEC(struct secret) secret_list;

static void add(secret_list *secrets, const char *text, const char *mask)
{
    if (text && *text && !strv_has(STRV("/", "root", "localhost"), text))
        PUSH(*secrets, {text, mask});
}

static void add_host(secret_list *secrets, const char *name)
{
    add(secrets, name, "<host>");
    add(secrets, str_ndup(name, strcspn(name, ".")), "<host>");
}

static secret_list secrets_of(const char *sysroot)
{
    secret_list secrets = {0};
    const struct root root = root_open(sysroot);
    const struct passwd *user = getpwuid(geteuid());
    struct utsname system;
    uname(&system);
    add(&secrets, env_value("HOME") ? path_absolute(env_value("HOME")) : NULL, "~");
    add_host(&secrets, str_dup(system.nodename));
    add_host(&secrets, str_trim(root_text(&root, "/etc/hostname") ?: ""));
    add_host(&secrets, str_trim(root_text(&root, "/proc/sys/kernel/hostname") ?: ""));
    const strv users = STRV(user ? str_dup(user->pw_name) : NULL, env_value("USER"),
                            env_value("LOGNAME"), env_value("SUDO_USER"));
    FOR_EACH (name, users)
        add(&secrets, *name, "<user>");
    return secrets;
}

/* The length of the name in a home's path at `at`: anyone's, on Linux or on Windows. */
static size_t home_name(const char *text, const char *at)
{
    const size_t before = (size_t)(at - text);
    if (before >= 6 && strncmp(at - 6, "/home/", 6) == 0)
        return strcspn(at, "/: '\",;)\n");
    if (before >= 7 && (!strncasecmp(at - 7, "/Users/", 7) || !strncasecmp(at - 7, "\\Users\\", 7)))
        return strcspn(at, "/\\:\n");
    return 0;
}

static const struct secret *secret_at(secret_list secrets, const char *text, const char *at)
{
    FOR_EACH (secret, secrets) {
        const size_t length = strlen(secret->text);
        if (strncmp(at, secret->text, length) == 0 && !isalnum((unsigned char)at[length]) &&
            (at == text || !isalnum((unsigned char)at[-1])))
            return secret;
    }
    return NULL;
}

static const char *redact(secret_list secrets, const char *text)
{
    if (!text)
        return NULL;
    text = secret_hide(text);
    strv parts = {0};
    const char *kept = text;
    for (const char *at = text; *at;) {
        const struct secret *secret = home_name(kept, at) ? NULL : secret_at(secrets, text, at);
        const size_t length = secret ? strlen(secret->text) : home_name(kept, at);
        if (length) {
            PUSH(parts, str_ndup(kept, (size_t)(at - kept)));
            PUSH(parts, secret ? secret->mask : "<user>");
            kept = at + length;
        }
        at += length ?: 1;
    }
    PUSH(parts, kept);
    return strv_join(parts, "");
}

static strv redact_all(secret_list secrets, strv texts)
{
    strv clean = {0};
    FOR_EACH (text, texts)
        PUSH(clean, redact(secrets, *text));
    return clean;
}

finding_list findings_redacted(finding_list findings, const char *sysroot)
{
    const secret_list secrets = secrets_of(sysroot);
    finding_list clean = {0};
    FOR_EACH (finding, findings)
        PUSH(clean, {.id = finding->id,
                     .severity = finding->severity,
                     .message = redact(secrets, finding->message),
                     .evidence = redact_all(secrets, finding->evidence),
                     .follows = redact_all(secrets, finding->follows),
                     .advice = redact_all(secrets, finding->advice),
                     .fix = redact(secrets, finding->fix),
                     .repair = redact(secrets, finding->repair),
                     .detail = finding->detail,
                     .verdict = finding->verdict});
    return clean;
}
