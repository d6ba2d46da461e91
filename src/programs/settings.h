#pragma once

#include "os/machine.h"

/* Fills a program's settings and marks, and whether it runs. */
void ocs_program_read_settings(OcsProgram *program, const OcsUser *user);
/* The folder of its file, with links resolved. */
char *ocs_program_folder(const OcsProgram *program);
/* As the account of its service, where the user could not read them. */
void ocs_program_reread_settings(OcsProgram *program, const OcsUser *account);
