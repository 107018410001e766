#include "base/fs.h"
#include "base/version.h"
#include "plan/solver.h"

static bool is_wanted(const struct solver *solver, const struct llvm *llvm)
{
    const char *wanted = solver->settings.llvm;
    return setting_is_path(wanted) ? str_eq(wanted, llvm->config)
                                   : version_in_range(llvm->version, wanted);
}

static void add_installed(const struct solver *solver, llvm_options *options, strv *reasons)
{
    FOR_EACH (llvm, solver->facts->llvm) {
        const char *name = str_fmt("LLVM %s (%s)", llvm->version ?: "?", llvm->config);
        if (!llvm->usable && !(llvm->cpu_only && !strv_has(solver->devices, "cuda"))) {
            PUSH(*reasons, str_fmt("%s lacks %s", name, strv_join(llvm->missing, ", ")));
        } else if (!is_wanted(solver, llvm)) {
            PUSH(*reasons, str_fmt("%s is not the one asked for", name));
        } else {
            PUSH(*reasons, str_fmt("%s is installed", name));
            PUSH(*options, {.llvm = *llvm});
        }
    }
    if (!solver->facts->llvm.count)
        PUSH(*reasons, "no LLVM is installed");
}

strv llvm_versions_offered(const struct solver *solver)
{
    FOR_EACH (offer, solver->distro->llvm)
        if (conditions_hold(offer->rule.when, solver->vars))
            return offer->versions;
    return (strv){0};
}

static void add_offered(const struct solver *solver, llvm_options *options, strv *reasons)
{
    const strv versions = llvm_versions_offered(solver);
    strv available = {0};
    FOR_EACH (major, versions) {
        var_list vars = vars_copy(solver->vars);
        vars_add(&vars, "llvm.major", *major);
        const char *prefix = template_expand(solver->distro->llvm_prefix, vars, NULL);
        const struct llvm_option option = {
            .llvm = {.version = *major,
                     .config = path_join(prefix, "bin/llvm-config"),
                     .libdir = path_join(prefix, "lib")},
            .packages = packages_for(solver, "llvm", vars),
        };
        if (option.packages.count)
            PUSH(available, *major);
        if (option.packages.count && !setting_is_path(solver->settings.llvm) &&
            is_wanted(solver, &option.llvm))
            PUSH(*options, option);
    }
    PUSH(*reasons, str_fmt("%s offers LLVM %s", solver->distro->manager,
                           available.count ? strv_join(available, ", ") : "in no known version"));
    if (solver->request->unavailable.count)
        PUSH(*reasons, str_fmt("%s has no package %s", solver->distro->manager,
                               strv_join(solver->request->unavailable, ", ")));
}

llvm_options find_llvms(const struct solver *solver, strv *reasons)
{
    llvm_options options = {0};
    if (solver->settings.llvm)
        PUSH(*reasons, str_fmt("the profile or --set asks for LLVM %s", solver->settings.llvm));
    add_installed(solver, &options, reasons);
    if (packages_barred(solver))
        PUSH(*reasons, "--offline installs no package");
    else if (!solver->distro)
        PUSH(*reasons, str_fmt("clsetup does not know the packages of %s",
                               solver->facts->distro.name ?: "this distro"));
    else
        add_offered(solver, &options, reasons);
    return options;
}
