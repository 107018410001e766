#include "apply/gateway.h"

#include "base/env.h"

static const char *first_set(strv names)
{
    FOR_EACH (name, names)
        if (env_value(*name))
            return *name;
    return NULL;
}

const char *gateway_authorities(void)
{
    return first_set(STRV("CURL_CA_BUNDLE", "SSL_CERT_FILE"));
}

static bool goes_direct(const char *url)
{
    const char *variable = first_set(STRV("no_proxy", "NO_PROXY"));
    const strv host = str_match(str_lower(url), "://([^/]*@)?([^:/]*)");
    const strv exempt = str_split(variable ? str_lower(env_value(variable)) : NULL, ", ");
    FOR_EACH (name, exempt)
        if (str_eq(*name, "*") || (host.count && str_ends(str_fmt(".%s", host.items[2]),
                                                          str_fmt(".%s", *name + (**name == '.')))))
            return true;
    return false;
}

/* As libcurl chooses it. NULL if there is none. */
static const char *proxy_variable(const char *url)
{
    const strv own = str_starts(url, "https:") ? STRV("https_proxy", "HTTPS_PROXY")
                                               : STRV("http_proxy", "HTTP_PROXY");
    return goes_direct(url) ? NULL : first_set(strv_concat(own, STRV("all_proxy", "ALL_PROXY")));
}

const char *gateway_advice(enum obstacle obstacle, const char *url)
{
    const char *variable = proxy_variable(url);
    const char *proxy = variable ? str_fmt("The proxy %s (from %s)", env_value(variable), variable)
                                 : "A proxy on your network";
    switch (obstacle) {
    case OBSTACLE_PROXY_AWAY:
        return variable ? str_fmt("%s cannot be reached. Correct or unset that variable.", proxy)
                        : NULL;
    case OBSTACLE_PROXY_LOGIN:
        return str_fmt("%s wants a login%s. Set %s to its address, with NAME:PASSWORD@ before the "
                       "host.",
                       proxy,
                       variable && str_has(env_value(variable), "@") ? ", and refuses yours" : "",
                       variable ?: "https_proxy");
    case OBSTACLE_SERVER_LOGIN:
        return "The server wants a login, or refuses yours. Put NAME:PASSWORD@ before the host in "
               "its address, each time: clsetup stores no password.";
    case OBSTACLE_CERTIFICATE:
        return str_fmt("%s may show certificates of its own, and WSL does not trust those that "
                       "Windows does. Get its root certificate from whoever runs it, and name that "
                       "file in CURL_CA_BUNDLE.\nOtherwise check this machine's date, and that the "
                       "package ca-certificates is installed.",
                       proxy);
    case OBSTACLE_AUTHORITIES:
        return gateway_authorities()
                   ? str_fmt(
                         "%s must name a file of certificates in PEM form. Correct or unset it.",
                         gateway_authorities())
                   : "Install the package ca-certificates.";
    case OBSTACLE_NONE:
        break;
    }
    return NULL;
}
