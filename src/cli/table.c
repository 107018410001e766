#include "cli/table.h"

#include "base/assets.h"
#include "base/fs.h"

static strv built_in(const char *dir)
{
    const strv files = asset_list_ini(dir);
    strv names = {0};
    FOR_EACH (file, files)
        PUSH(names, str_replace(path_base(*file), ".ini", ""));
    return names;
}

static strv profiles(void)
{
    return built_in("profiles");
}

static strv applications(void)
{
    return built_in("knowledge/applications");
}

static strv settings(void)
{
    return STRV("pocl=", "llvm=", "cuda=", "devices=");
}

static strv devices(void)
{
    return STRV("gpu", "cpu");
}

static strv mirrors(void)
{
    return STRV(MIRROR_DISTRO);
}

const struct command command_table[] = {
    {"install", INSTALL, command_install, "Build PoCL, prove that it works, and register it",
     .examples = {{"", "what fits this machine; it asks first"},
                  {"--profile cpu", "compute on the CPU"},
                  {"--from opencl.tar.gz", "an export from another machine; no build"},
                  {"--user --yes", "for you alone, and with no question"}},
     .guesses = "setup build update upgrade reinstall import"},
    {"doctor", DOCTOR, command_doctor, "Find out why OpenCL does not work, and what to do",
     .examples = {{"", "look, and change nothing"},
                  {"-- python3 mine.py", "run that, and see where its OpenCL fails"},
                  {"--for pyopencl", "how to make pyopencl use the GPU"},
                  {"--report", "what to post when you ask for help"}},
     .operand = {"[-- PROGRAM [ARGUMENT...]]", NULL}, .guesses = "diagnose fix repair report"},
    {"explain", EXPLAIN, command_explain, "Say what an error code, a message or a log means",
     .examples = {{"-1001", "a code"},
                  {"CL_INVALID_VALUE", "its name"},
                  {"my.log", "each error in a log; or pipe the log in"}},
     .operand = {"[CODE|NAME|MESSAGE|FILE]", NULL}},
    {"compile", COMPILE, command_compile, "Build a kernel, and show its errors at their lines",
     .examples = {{"k.cl", "on the first GPU"}, {"k.cl -- -DN=4", "with build options"}},
     .operand = {"FILE.cl [-- BUILD-OPTION...]", NULL}},
    {"bench", BENCH, command_bench, "Measure how fast a device computes, copies and compiles",
     .examples = {{"", "the first GPU, or else the first device"},
                  {"--save old.json", "keep the figures"},
                  {"--compare old.json", "see what has changed since"}},
     .guesses = "speed"},
    {"plan", PLAN, command_plan, "Show what install would do, and why; change nothing",
     .examples = {{"", "each choice, step and command"},
                  {"--set llvm=14", "with another LLVM"},
                  {"--facts facts.json", "for another machine"}}},
    {"detect", DETECT, command_detect, "Show what is known of this machine",
     .examples = {{"", "distro, driver, GPU, CUDA, LLVM and OpenCL"},
                  {"--json > facts.json", "for --facts on another machine"}},
     .guesses = "info"},
    {"fetch", FETCH, command_fetch, "Download what an install needs, for use with --offline",
     .examples = {{"", "for this machine"},
                  {"--facts facts.json --cache usb", "for another, into that folder"}},
     .guesses = "download"},
    {"export", EXPORT, command_export, "Write the install as one archive, for other machines",
     .examples = {{"opencl.tar.gz", "then, there: install --from opencl.tar.gz"}},
     .operand = {"FILE", NULL}, .guesses = "save pack backup"},
    {"verify", VERIFY, command_verify, "Prove that the install still works",
     .examples = {{"", "every check, as after a driver update"},
                  {"--quick", "in a few seconds"},
                  {"--if-changed", "for ~/.profile; silent until a change"}},
     .guesses = "check test"},
    {"status", STATUS, command_status, "List the generations, and check the active one",
     .examples = {{"", "runs no kernel, and needs no root"}}, .guesses = "list ls"},
    {"rollback", ROLLBACK, command_rollback, "Return to the generation before this one",
     .examples = {{"", "one step back"}, {"--to 2", "to one that status lists"}},
     .guesses = "undo revert"},
    {"uninstall", UNINSTALL, command_uninstall, "Remove what clsetup made, and undo its changes",
     .examples = {{"", "shows its steps and asks"}, {"--dry-run", "only shows them"}},
     .guesses = "remove rm delete purge"},
    {"env", ENV, command_env, "Print the shell lines that show programs only this install",
     .examples = {{"--user", "use it as: eval \"$(clsetup env --user)\""}}},
    {"run", RUN, command_run, "Run a program that sees only this install",
     .examples = {{"-- clinfo -l", "list its devices"},
                  {"--for darktable -- darktable", "with what darktable needs to use the GPU"}},
     .operand = {"-- PROGRAM [ARGUMENT...]", NULL}, .guesses = "exec"},
    {"completions", COMPLETIONS, command_completions, "Print the completions for bash, zsh or fish",
     .examples = {{"bash", "in ~/.bashrc: source <(clsetup completions bash)"},
                  {"zsh", "the same in ~/.zshrc, after compinit"},
                  {"fish", "in config.fish, followed by '| source'"}},
     .operand = {"SHELL", completion_shells}},
    {0},
};

enum {
    PLANS = PLAN | INSTALL,
    CHOOSES = PLANS | FETCH,
    UPKEEP = VERIFY | STATUS | ROLLBACK | UNINSTALL,
    STORES = PLANS | UPKEEP | ENV | RUN | DOCTOR | EXPORT,
    KINDRED = STORES | DETECT | FETCH,
    WORKS = INSTALL | FETCH | VERIFY | ROLLBACK | UNINSTALL | DOCTOR | BENCH,
    EVERY = KINDRED | EXPLAIN | COMPILE | BENCH,
};

#define AT(member) offsetof(struct options, member)

/* clang-format off */
const struct option option_table[] = {
    {"--profile", NULL, {"NAME|FILE", profiles}, OPTION_TEXT, AT(profile),
     "wsl-nvidia, linux-nvidia, cpu, wsl-intel, or your own", CHOOSES, 0},
    {"--set", NULL, {"KEY=VALUE", settings}, OPTION_LIST, AT(settings),
     "choose pocl, llvm, cuda or devices yourself", CHOOSES | DETECT, 0},
    {"--from", NULL, {"FILE|URL", NULL}, OPTION_PATH_OR_ADDRESS, AT(from),
     "install this archive from export, and build nothing", PLANS, 0},
    {"--sha256", NULL, {"CHECKSUM", NULL}, OPTION_TEXT, AT(sha256),
     "refuse any other archive; a URL needs this", PLANS, 0},
    {"--fix", NULL, {0}, OPTION_FLAG, AT(fix),
     "show the repairs as a plan, and ask", DOCTOR, 0},
    {"--for", NULL, {"APP", applications}, OPTION_TEXT, AT(application),
     "for this application, such as hashcat", DOCTOR | RUN, 0},
    {"--report", NULL, {0}, OPTION_FLAG, AT(report),
     "Markdown for a bug report, without your names", DOCTOR, 0},
    {"--device", NULL, {"P:D|NAME", devices}, OPTION_TEXT, AT(device),
     "by its numbers, its name, gpu or cpu (the first GPU)", COMPILE | BENCH, 0},
    {"--options", NULL, {"TEXT", NULL}, OPTION_LIST, AT(build_options),
     "the build options, such as '-DN=4 -cl-std=CL1.2'", COMPILE, 0},
    {"--save", NULL, {"FILE", NULL}, OPTION_PATH, AT(save),
     "keep this run's figures", BENCH, 0},
    {"--compare", NULL, {"FILE", NULL}, OPTION_PATH, AT(compare),
     "compare the figures with those of a saved run", BENCH, 0},
    {"--dry-run", NULL, {0}, OPTION_FLAG, AT(dry_run),
     "only show the plan", INSTALL | FETCH | ROLLBACK | UNINSTALL | DOCTOR, PLAN},
    {"--yes", "-y", {0}, OPTION_FLAG, AT(yes),
     "do not ask; accepts any licence in the plan", INSTALL | FETCH | UNINSTALL | DOCTOR, KINDRED},
    {"--quick", NULL, {0}, OPTION_FLAG, AT(quick),
     "leave out PoCL's suite", VERIFY, 0},
    {"--all", NULL, {0}, OPTION_FLAG, AT(all),
     "also every built-in function, and the whole suite", VERIFY, 0},
    {"--if-changed", NULL, {0}, OPTION_FLAG, AT(if_changed),
     "the quick checks, and only after a change", VERIFY, 0},
    {"--rebuild", NULL, {0}, OPTION_FLAG, AT(rebuild),
     "make a new generation from the source in any case", PLANS, FETCH},
    {"--to", NULL, {"N", NULL}, OPTION_COUNT, AT(to),
     "this generation, older or newer", ROLLBACK, 0},
    {"--user", NULL, {0}, OPTION_FLAG, AT(user),
     "an install in your home, for you alone", STORES, KINDRED},
    {"--prefix", NULL, {"DIR", NULL}, OPTION_PATH, AT(prefix),
     "where the install is (/opt/clsetup)", STORES, KINDRED},
    {"--vendors", NULL, {"DIR", NULL}, OPTION_PATH, AT(vendors),
     "the folder of .icd files (/etc/OpenCL/vendors)",
     PLANS | DETECT | VERIFY | STATUS | ROLLBACK | DOCTOR | COMPILE | BENCH, KINDRED},
    {"--cache", NULL, {"DIR", NULL}, OPTION_PATH, AT(cache),
     "the folder of downloads (~/.cache/clsetup)", CHOOSES | VERIFY, KINDRED},
    {"--recipes", NULL, {"DIR", NULL}, OPTION_PATHS, AT(recipes),
     "recipes of your own", CHOOSES | DETECT | DOCTOR, VERIFY},
    {"--offline", NULL, {0}, OPTION_FLAG, AT(offline),
     "use only the cache, and install no package", PLANS, VERIFY | FETCH},
    {"--mirror", NULL, {"URL|distro", mirrors}, OPTION_ADDRESS, AT(mirror),
     "download only from there; distro is Debian's apt", CHOOSES, 0},
    {"--no-verify", NULL, {0}, OPTION_FLAG, AT(no_verify),
     "for a Dockerfile: needs no GPU, and proves nothing", PLANS, FETCH},
    {"--accept-failure", NULL, {"TEST", NULL}, OPTION_LIST, AT(accepted),
     "go on although this test of PoCL's suite fails", INSTALL | VERIFY, CHOOSES},
    {"--jobs", "-j", {"N", NULL}, OPTION_COUNT, AT(jobs),
     "how many compilers run at once", PLANS | VERIFY, FETCH},
    {"--sysroot", NULL, {"DIR", NULL}, OPTION_PATH, AT(sysroot),
     "look at DIR as if it were /", PLAN | FETCH | DETECT | DOCTOR, INSTALL},
    {"--facts", NULL, {"FILE", NULL}, OPTION_PATH, AT(facts),
     "for the machine that detect --json described", PLAN | FETCH, INSTALL},
    {"--json", NULL, {0}, OPTION_FLAG, AT(json),
     "print one JSON object", EVERY & ~RUN, RUN},
    {"--verbose", "-v", {0}, OPTION_FLAG, AT(verbose),
     "show every command and its output", WORKS | COMPILE, EVERY},
    {"--quiet", "-q", {0}, OPTION_FLAG, AT(quiet),
     "show no progress", WORKS, EVERY},
    {"--help", "-h", {0}, OPTION_FLAG, AT(help),
     "show this", EVERY | COMPLETIONS, 0},
    {"--version", "-V", {0}, OPTION_FLAG, AT(version),
     "show the version", 0, EVERY | COMPLETIONS},
    {0},
};
/* clang-format on */
