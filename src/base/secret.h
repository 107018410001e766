/* The logins and tokens in addresses, which nothing that clsetup shows or stores may hold. */
#pragma once

#include "base/record.h"

/* Each address in `text` without its login, and without the values of tokens in its query. */
const char *secret_hide(const char *text);
/* A copy with that done to every string. */
json_t *secret_hide_json(const json_t *json);

/* Escapes the login of an address as it was typed. Unescaped, a password's '@', '#' or '/' makes
 * programs take part of it for the host, and print that. */
const char *secret_escape(const char *url);
/* The same for this process's proxy variables. */
void secret_escape_proxies(void);
/* Those variables, as NAME=VALUE, with no_proxy. */
strv secret_proxies(void);
