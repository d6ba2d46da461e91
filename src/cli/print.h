/* Reports and plans as plain text. */
#pragma once

#include "cli/terminal.h"
#include "model/report.h"

void cli_print_checklist(const OcsReport *report);
void cli_print_mark(CliStyle style);
void cli_print_finding(FILE *stream, const OcsFinding *finding);
/* Its evidence and remedy. */
void cli_print_finding_details(FILE *stream, const OcsFinding *finding);
/* Those of that severity or graver. */
void cli_print_findings(FILE *stream, const OcsReport *report, OcsSeverity mildest);
void cli_print_verdict(const OcsReport *report);
/* The command that would fix what is left, if one would. */
char *cli_quote(const OcsFacts *facts, const char *path);
void cli_print_next_command(FILE *stream, const OcsReport *report);
void cli_print_steps(FILE *stream, const GPtrArray *steps);
