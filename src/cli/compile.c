#include "base/fs.h"
#include "base/text.h"
#include "cli/cli.h"
#include "doctor/blame.h"
#include "terminal/findings.h"

bool command_compile(struct context *context, struct error *err)
{
    const struct options *options = &context->options;
    const strv arguments = options->arguments;
    if (!arguments.count || (arguments.count > 1 && *arguments.items[1] != '-'))
        return FAIL(err, ERROR_INPUT, "For example: clsetup compile kernel.cl --options '-DN=4'",
                    "compile needs one file");
    const strv build_options =
        strv_concat(options->build_options, strv_from(arguments.items + 1, arguments.count - 1));
    const char *kept = blame_options_file(arguments.items[0]);
    struct text text = {strv_join(build_options, " "), 0};
    if (!build_options.count && fs_exists(kept) && !fs_read_input(kept, &text, err))
        return false;
    const struct blame_request request = {
        .file = arguments.items[0],
        .options = strv_join(str_split(text.bytes, "\r\n"), " "),
        .device = options->device,
        .vendors = options->vendors,
    };
    struct blame blame = {0};
    if (!blame_compile(&request, &blame, err))
        return false;
    const bool ok = blame.finding.severity == SEVERITY_OK;
    context->json = json_pack(
        "{s:b, s:o, s:o, s:o}", "ok", ok, "device", json_of_text(blame.device), "diagnostics",
        record_encode_all(&diagnostic_record, blame.diagnostics.items, blame.diagnostics.count),
        "log", json_of_text(blame.log));
    strv lines = diagnostics_lines(blame.diagnostics);
    if (options->verbose)
        lines = strv_concat(str_split(blame.log, "\r\n"), lines);
    if (!options->json)
        FOR_EACH (line, lines)
            puts(text_shown(*line));
    findings_show(context, (finding_list){&blame.finding, 1});
    return ok || FAIL(err, ERROR_FAILED, NULL, "%s does not compile", request.file);
}
