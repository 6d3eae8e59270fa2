#include "bytecode/schema.h"

#include "bytecode/schema_fields.h"

// clang-format off
#define FIELDS(array) {array, sizeof(array) / sizeof(Field)}

const Schema schemas[SCHEMA_COUNT] = {
    [SCHEMA_INITIALIZER]  = FIELDS(initializer_fields),
    [SCHEMA_INTERSECTION] = FIELDS(intersection_fields),
    [SCHEMA_CONSTRAINT]   = FIELDS(constraint_fields),
    [SCHEMA_ARGUMENT]     = FIELDS(argument_fields),
    [SCHEMA_ATTRIBUTE]    = FIELDS(attribute_fields),
    [SCHEMA_PARAM]        = FIELDS(param_fields),
    [SCHEMA_CAPTURE]      = FIELDS(capture_fields),
    [SCHEMA_STATIC]       = FIELDS(static_fields),
    [SCHEMA_FUNCTION]     = FIELDS(function_fields),
    [SCHEMA_PROPERTY]     = FIELDS(property_fields),
    [SCHEMA_CONSTANT]     = FIELDS(constant_fields),
    [SCHEMA_TRAIT_RULE]   = FIELDS(trait_rule_fields),
    [SCHEMA_REQUIREMENT]  = FIELDS(requirement_fields),
    [SCHEMA_CLASS]        = FIELDS(class_fields),
    [SCHEMA_ALIAS]        = FIELDS(alias_fields),
    [SCHEMA_MESSAGE]      = FIELDS(message_fields),
    [SCHEMA_UNIT]         = FIELDS(unit_fields),
    [SCHEMA_HEAD]         = FIELDS(head_fields),
    [SCHEMA_LOCAL]        = FIELDS(local_fields),
    [SCHEMA_FPI]          = FIELDS(fpi_fields),
    [SCHEMA_CATCH]        = FIELDS(catch_fields),
    [SCHEMA_EH]           = FIELDS(eh_fields),
    [SCHEMA_TABLES]       = FIELDS(tables_fields),
};
// clang-format on
