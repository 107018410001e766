#include "base/sha256.h"

#include "base/fs.h"

#include <fcntl.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *hexadecimal(const unsigned char digest[SHA256_DIGEST_LENGTH])
{
    char *text = arena_alloc(2 * SHA256_DIGEST_LENGTH + 1);
    for (size_t i = 0; i < SHA256_DIGEST_LENGTH; i++)
        snprintf(text + 2 * i, 3, "%02x", digest[i]);
    return text;
}

const char *sha256_text(const char *text)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    return hexadecimal(SHA256((const unsigned char *)text, strlen(text), digest));
}

const char *sha256_file(const char *path)
{
    AUTO_CLOSE const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    ssize_t got = fd >= 0 && EVP_DigestInit_ex(context, EVP_sha256(), NULL) ? 1 : -1;
    unsigned char chunk[65536];
    while (got > 0 && (got = read(fd, chunk, sizeof(chunk))) > 0)
        EVP_DigestUpdate(context, chunk, (size_t)got);
    unsigned char digest[SHA256_DIGEST_LENGTH];
    const bool whole = got == 0 && EVP_DigestFinal_ex(context, digest, NULL);
    EVP_MD_CTX_free(context);
    return whole ? hexadecimal(digest) : NULL;
}
