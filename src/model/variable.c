#include "model/variable.h"

OCS_DEFINE_RECORD(OcsVariable, ocs_variable, OCS_STRING(OcsVariable, name), OCS_STRING(OcsVariable, value),
                  OCS_BOOLEAN(OcsVariable, present), OCS_BOOLEAN(OcsVariable, at_login),
                  OCS_STRING(OcsVariable, login_value), OCS_STRINGS(OcsVariable, set_in),
                  OCS_STRINGS(OcsVariable, switchable));

OcsVariable *ocs_variables_find(const GPtrArray *variables, const char *name)
{
    OCS_EACH (OcsVariable, variable, variables) {
        if (g_str_equal(variable->name, name))
            return variable;
    }
    return NULL;
}

const char *ocs_variable_value(const OcsVariable *variable)
{
    return variable->present ? variable->value : variable->login_value;
}
