#include "base/text.h"
#include "os/machine.h"

void ocs_add_steering_variables(GPtrArray *names)
{
    g_auto(GStrv) present = g_listenv();
    for (guint i = 0; ocs_steering_variables[i]; i++)
        ocs_strings_add(names, ocs_steering_variables[i]);
    for (guint i = 0; present[i]; i++) {
        if (ocs_variable_steers_opencl(present[i]))
            ocs_strings_add(names, present[i]);
    }
}
