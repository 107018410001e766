/* Reads PTX, as LLVM writes it, into functions. A module is never freed. The last one is copied
 * to the file $FAKE_CUDA_PTX. */
#include "fake.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS " \t\n,(){}"

enum {
    /* The option after each has its size. */
    JIT_INFO_LOG = 3,
    JIT_ERROR_LOG = 5,
};

static void blank_comments(char *text)
{
    while ((text = strstr(text, "//")))
        memset(text, ' ', strcspn(text, "\n"));
}

static struct statement *add_statement(struct function *function)
{
    /* It doubles at each power of two. */
    const size_t length = function->length++;
    if (!(length & (length - 1)))
        function->body = reallocarray(function->body, 2 * length + 1, sizeof(*function->body));
    function->body[length] = (struct statement){0};
    return &function->body[length];
}

static void read_body(struct function *function, char *text)
{
    for (char *part; (part = strsep(&text, ";"));) {
        struct statement *statement = NULL;
        for (char *word; (word = strsep(&part, SEPARATORS));) {
            if (!*word)
                continue;
            statement = statement ?: add_statement(function);
            if (statement->count < MOST_WORDS)
                statement->words[statement->count++] = word;
            /* A label has no semicolon. */
            if (word[strlen(word) - 1] == ':')
                statement = NULL;
        }
    }
}

/* Like ".func (.param .b32 func_retval0) name(.param .b64 a, .param .align 8 .b8 b[16])". */
static void read_heading(struct function *function, char *text)
{
    size_t width = 0;
    for (char *word; (word = strsep(&text, SEPARATORS));) {
        if (word[0] == '.' && word[1] && strchr("busf", word[1]) && strpbrk(word, "123468"))
            width = strtoul(word + 2, NULL, 10) / 8;
        if (strchr(".0123456789", *word) || strncmp(word, "func_retval", 11) == 0)
            continue;
        if (!function->name) {
            function->name = word;
        } else if (function->parameter_count < MOST_PARAMETERS) {
            const int i = function->parameter_count++;
            function->parameters[i].name = strsep(&word, "[");
            function->parameters[i].size = width * (word ? strtoul(word, NULL, 10) : 1);
        }
    }
}

static char *closing_brace(char *text)
{
    for (int depth = 1; *text; text++) {
        depth += (*text == '{') - (*text == '}');
        if (!depth)
            break;
    }
    return text;
}

static void read_module(struct module *module, char *text)
{
    blank_comments(text);
    for (char *end; (end = strpbrk(text, "{;")); text = end + 1) {
        if (*end == ';')
            continue;
        *end = '\0';
        char *body = end + 1;
        end = closing_brace(body);
        if (!*end)
            return;
        *end = '\0';
        char *heading = strstr(text, ".entry") ?: strstr(text, ".func");
        if (!heading)
            continue;
        struct function *function = calloc(1, sizeof(*function));
        *function = (struct function){
            .is_kernel = heading[1] == 'e', .module = module, .next = module->functions};
        module->functions = function;
        read_heading(function, heading);
        read_body(function, body);
    }
}

struct function *function_named(const struct module *module, const char *name)
{
    struct function *function = module->functions;
    while (function && (!function->name || strcmp(function->name, name) != 0))
        function = function->next;
    return function;
}

int cuModuleLoadData(struct module **module, const char *ptx)
{
    const bool too_new = strstr(ptx, "redux.") && strstr(ptx, ".target sm_7");
    const int status = too_new || is_refused(ptx) ? INVALID_PTX : failure_in_context();
    if (status)
        return status;
    FILE *copy = getenv("FAKE_CUDA_PTX") ? fopen(getenv("FAKE_CUDA_PTX"), "w") : NULL;
    if (copy) {
        fputs(ptx, copy);
        fclose(copy);
    }
    *module = calloc(1, sizeof(**module));
    (*module)->context = current;
    (*module)->text = strdup(ptx);
    read_module(*module, (*module)->text);
    return 0;
}

int cuModuleLoadDataEx(struct module **module, const char *ptx, unsigned count, const int *options,
                       void *const *values)
{
    const int status = cuModuleLoadData(module, ptx);
    for (unsigned i = 0; i + 1 < count; i++)
        if (options[i] == (status ? JIT_ERROR_LOG : JIT_INFO_LOG) &&
            options[i + 1] == options[i] + 1)
            snprintf(values[i], (size_t)values[i + 1], "%s",
                     status ? "ptxas fatal : refused by the fake driver"
                            : "ptxas info : Used 0 registers");
    return status;
}

int cuModuleLoad(struct module **module, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return FILE_NOT_FOUND;
    char *ptx = NULL;
    size_t room = 0;
    const int status =
        getdelim(&ptx, &room, '\0', file) > 0 ? cuModuleLoadData(module, ptx) : INVALID_PTX;
    free(ptx);
    fclose(file);
    return status;
}

int cuModuleGetFunction(struct function **function, const struct module *module, const char *name)
{
    *function = function_named(module, name);
    return *function && (*function)->is_kernel ? failure() : NOT_FOUND;
}
