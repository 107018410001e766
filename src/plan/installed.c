/* Whether the generation that is there can stay. */
#include "base/secret.h"
#include "plan/solver.h"

/* Today's machine, with the LLVM, toolkit and tools that the generation was built with. */
static struct facts as_built(const struct facts *now, const struct receipt *receipt)
{
    struct facts facts = *now;
    facts.llvm = (typeof(facts.llvm)){0};
    facts.cuda = (typeof(facts.cuda)){0};
    facts.tools = (tool_list){0};
    FOR_EACH (llvm, receipt->facts.llvm) {
        if (!str_eq(llvm->config, receipt->choices.llvm.path))
            continue;
        /* It loads this LLVM's libraries, so an upgrade in place does count. */
        struct llvm used = *llvm;
        FOR_EACH (other, now->llvm)
            if (str_eq(other->config, llvm->config) && other->version)
                used.version = other->version;
        PUSH(facts.llvm, used);
    }
    FOR_EACH (toolkit, receipt->facts.cuda)
        if (str_eq(toolkit->root, receipt->choices.cuda.path))
            PUSH(facts.cuda, *toolkit);
    FOR_EACH (tool, receipt->facts.tools)
        PUSH(facts.tools, *tool);
    FOR_EACH (tool, now->tools)
        PUSH(facts.tools, *tool);
    return facts;
}

static json_t *as_stored(const struct build *build)
{
    return secret_hide_json(record_encode(&build_record, build));
}

bool installed_fits(const struct solver *solver, struct solution *solution)
{
    const struct installed *installed = &solver->request->installed;
    if (!installed->generation || installed->fault || solver->request->rebuild)
        return false;
    const struct receipt *receipt = &installed->generation->receipt;
    const struct facts facts = as_built(solver->facts, receipt);
    struct plan_request request = *solver->request;
    request.cached = strv_concat(request.cached, STRV(receipt->build.source.sha256));
    FOR_EACH (archive, receipt->build.toolkit)
        PUSH(request.cached, archive->sha256);
    struct solver then = *solver;
    then.facts = &facts;
    then.request = &request;
    struct solution found = {0};
    struct build build;
    struct error ignored = {0};
    if (!solve(&then, &found, &ignored) || found.packages.count ||
        !describe_build(&then, &found, &build, &ignored) ||
        !json_equal(as_stored(&build), as_stored(&receipt->build)))
        return false;
    *solution = found;
    return true;
}
