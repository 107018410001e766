/* Findings as text, JSON and Markdown. */
#pragma once

#include "context/context.h"
#include "knowledge/finding.h"

/* On standard output. Only `verbose` shows the evidence for a sound link. */
void finding_print(const struct finding *finding, bool verbose);
/* Puts them in the JSON answer, or else prints them. Only --verbose shows the details. */
void findings_show(const struct context *context, finding_list findings);
/* For a bug report. */
const char *findings_markdown(finding_list findings);
/* Adds what is known of the messages in a failed child's output to the error's hint. */
void findings_explain_failure(const struct context *context, struct error *err);
