#include "random.h"

#include "base/env.h"

#include <stdlib.h>

static unsigned short state[3];

void random_start(void)
{
    long seed = 1;
    str_to_long(env_value("SEED"), &seed);
    for (size_t i = 0; i < COUNT(state); i++)
        state[i] = (unsigned short)(seed >> 16 * i);
}

int random_below(int count)
{
    return (int)(erand48(state) * count);
}

const char *random_word(const char *words)
{
    const strv list = str_split(words, " ");
    return list.items[random_below((int)list.count)];
}
