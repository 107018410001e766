/* SHA-256 in lower-case hexadecimal. */
#pragma once

const char *sha256_text(const char *text);
/* NULL, with errno set, if the file cannot be read. */
const char *sha256_file(const char *path);
