/* What lies between clsetup and a server: a proxy, a login, certificates. */
#pragma once

#include "base/error.h"

enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_PROXY_AWAY,
    OBSTACLE_PROXY_LOGIN,
    OBSTACLE_SERVER_LOGIN,
    OBSTACLE_CERTIFICATE,
    OBSTACLE_AUTHORITIES, /* the file that names them cannot be read */
};

/* The variable that names the certificates to trust, or NULL. */
const char *gateway_authorities(void);
/* What it is, and what to do about it, on the way to `url`. NULL for OBSTACLE_NONE. */
const char *gateway_advice(enum obstacle obstacle, const char *url);
