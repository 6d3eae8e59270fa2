/* bytecode/schema_fields.h: the fields of each schema. The decoder includes them too, so that it compiles to straight
 * code for the records that a starting program reads by the thousand. All others use `schemas`. */
#pragma once

#include "bytecode/repo.h"
#include "bytecode/schema.h"

/* Each gives the start of a Field, which goes on with its kind. */
#define ONE(Record, member)                                                                                            \
    .name = #member, .offset = offsetof(Record, member), .size = sizeof(__typeof__(((Record *)0)->member))
#define LIST(Record, member)                                                                                           \
    .name = #member, .offset = offsetof(Record, member), .size = sizeof(__typeof__(*((Record *)0)->member.items)),     \
    .is_list = true

#define IS(which) .kind = FIELD_##which
#define UP_TO(limit) .kind = FIELD_NUMBER, .largest = (limit)
#define NUMBER .kind = FIELD_NUMBER, .largest = UINT32_MAX
#define RECORD(which) .kind = FIELD_RECORD, .schema = SCHEMA_##which

/* These may follow, and matter only to text. */
#define AS(text) .keyword = #text
#define WORDS(which) .words = WORDS_##which
#define BARE(which) WORDS(which), .style = STYLE_BARE
#define STYLE(which) .style = STYLE_##which

#define COMMENT IS(STRING), AS(doc), .is_comment = true

// clang-format off
static const Field initializer_fields[] = {
    {ONE(Initializer, value),    IS(VALUE)},
    {ONE(Initializer, function), IS(FUNCTION)},
};

static const Field intersection_fields[] = {
    {.name = "classes", .size = sizeof(String *), .is_list = true, IS(NAME), AS(class)},
};

static const Field constraint_fields[] = {
    {ONE(Constraint, spelling), IS(STRING)},
    {ONE(Constraint, kinds),    UP_TO(TYPE_KINDS), WORDS(KINDS)},
    {ONE(Constraint, flags),    NUMBER, BARE(CONSTRAINT_FLAGS)},
    {LIST(Constraint, classes), RECORD(INTERSECTION), AS(intersection)},
};

static const Field argument_fields[] = {
    {ONE(AttributeArgument, name),  IS(STRING)},
    {ONE(AttributeArgument, value), RECORD(INITIALIZER)},
    {ONE(AttributeArgument, text),  IS(STRING)},
};

static const Field attribute_fields[] = {
    {ONE(Attribute, name),       IS(NAME)},
    {ONE(Attribute, line),       NUMBER},
    {LIST(Attribute, arguments), RECORD(ARGUMENT), AS(argument)},
};

static const Field param_fields[] = {
    {ONE(ParamInfo, name),          IS(NAME)},
    {ONE(ParamInfo, flags),         NUMBER, BARE(PARAM_FLAGS)},
    {ONE(ParamInfo, line),          NUMBER},
    {ONE(ParamInfo, constraint),    RECORD(CONSTRAINT), AS(type)},
    {ONE(ParamInfo, default_value), RECORD(INITIALIZER), AS(default)},
    {ONE(ParamInfo, default_text),  IS(STRING)},
    {LIST(ParamInfo, attributes),   RECORD(ATTRIBUTE), AS(attribute)},
};

static const Field capture_fields[] = {
    {ONE(Capture, local),    NUMBER, STYLE(LOCAL)},
    {ONE(Capture, by_ref),   IS(BOOL)},
    {ONE(Capture, implicit), IS(BOOL)},
};

static const Field static_fields[] = {
    {ONE(StaticInfo, name),    IS(NAME)},
    {ONE(StaticInfo, literal), IS(VALUE)},
};

static const Field function_fields[] = {
    {ONE(FuncInfo, name),           IS(NAME)},
    {ONE(FuncInfo, flags),          NUMBER, BARE(FUNCTION_FLAGS)},
    {ONE(FuncInfo, modifiers),      NUMBER, BARE(MODIFIERS)},
    {ONE(FuncInfo, effects),        NUMBER, WORDS(EFFECTS)},
    {ONE(FuncInfo, line),           NUMBER},
    {ONE(FuncInfo, end_line),       NUMBER},
    {ONE(FuncInfo, doc_comment),    COMMENT},
    {ONE(FuncInfo, original_file),  IS(STRING)},
    {ONE(FuncInfo, native_name),    IS(STRING)},
    {LIST(FuncInfo, attributes),    RECORD(ATTRIBUTE), AS(attribute)},
    {LIST(FuncInfo, params),        RECORD(PARAM), AS(param)},
    {ONE(FuncInfo, required_count), NUMBER, AS(required)},
    {ONE(FuncInfo, returns),        RECORD(CONSTRAINT)},
    {LIST(FuncInfo, captures),      RECORD(CAPTURE), AS(capture)},
    {LIST(FuncInfo, statics),       RECORD(STATIC), AS(static_variable)},
};

static const Field property_fields[] = {
    {ONE(PropertyInfo, name),            IS(NAME)},
    {ONE(PropertyInfo, modifiers),       NUMBER, BARE(MODIFIERS)},
    {ONE(PropertyInfo, line),            NUMBER},
    {ONE(PropertyInfo, constraint),      RECORD(CONSTRAINT), AS(type)},
    {ONE(PropertyInfo, default_value),   RECORD(INITIALIZER), AS(default)},
    {ONE(PropertyInfo, default_text),    IS(STRING)},
    {ONE(PropertyInfo, hooks[HOOK_GET]), IS(FUNCTION), AS(get)},
    {ONE(PropertyInfo, hooks[HOOK_SET]), IS(FUNCTION), AS(set)},
    {ONE(PropertyInfo, doc_comment),     COMMENT},
    {LIST(PropertyInfo, attributes),     RECORD(ATTRIBUTE), AS(attribute)},
    {ONE(PropertyInfo, inferred),        IS(TYPE)},
};

static const Field constant_fields[] = {
    {ONE(ConstantInfo, name),        IS(NAME)},
    {ONE(ConstantInfo, modifiers),   NUMBER, BARE(MODIFIERS)},
    {ONE(ConstantInfo, line),        NUMBER},
    {ONE(ConstantInfo, constraint),  RECORD(CONSTRAINT), AS(type)},
    {ONE(ConstantInfo, value),       RECORD(INITIALIZER)},
    {ONE(ConstantInfo, doc_comment), COMMENT},
    {LIST(ConstantInfo, attributes), RECORD(ATTRIBUTE), AS(attribute)},
};

static const Field trait_rule_fields[] = {
    {ONE(TraitRule, trait),     IS(STRING)},
    {ONE(TraitRule, method),    IS(NAME)},
    {ONE(TraitRule, alias),     IS(STRING)},
    {ONE(TraitRule, modifiers), NUMBER, BARE(MODIFIERS)},
    {LIST(TraitRule, excluded), IS(NAME), AS(instead_of)},
};

static const Field requirement_fields[] = {
    {ONE(Requirement, name),       IS(NAME)},
    {ONE(Requirement, implements), IS(BOOL)},
};

static const Field class_fields[] = {
    {ONE(ClassInfo, name),              IS(NAME)},
    {ONE(ClassInfo, kind),              UP_TO(CLASS_ENUM), WORDS(CLASS_KINDS)},
    {ONE(ClassInfo, flags),             NUMBER, BARE(CLASS_FLAGS)},
    {ONE(ClassInfo, modifiers),         NUMBER, BARE(MODIFIERS)},
    {ONE(ClassInfo, hoisting),          UP_TO(HOIST_ALWAYS), WORDS(HOISTINGS)},
    {ONE(ClassInfo, line),              NUMBER},
    {ONE(ClassInfo, end_line),          NUMBER},
    {ONE(ClassInfo, doc_comment),       COMMENT},
    {LIST(ClassInfo, attributes),       RECORD(ATTRIBUTE), AS(attribute)},
    {ONE(ClassInfo, parent),            IS(STRING), AS(extends)},
    {LIST(ClassInfo, interfaces),       IS(NAME), AS(implements)},
    {LIST(ClassInfo, traits),           IS(NAME), AS(uses)},
    {LIST(ClassInfo, trait_rules),      RECORD(TRAIT_RULE), AS(trait_rule)},
    {LIST(ClassInfo, requirements),     RECORD(REQUIREMENT), AS(requires)},
    {ONE(ClassInfo, enum_base),         UP_TO(MAY_BE_STRING), WORDS(KINDS)},
    {LIST(ClassInfo, constants),        RECORD(CONSTANT), AS(constant)},
    {LIST(ClassInfo, properties),       RECORD(PROPERTY), AS(property)},
    {LIST(ClassInfo, methods),          IS(FUNCTION), AS(method)},
    {ONE(ClassInfo, defining_function), IS(INDEX), STYLE(DERIVED)},
    {ONE(ClassInfo, defining_offset),   IS(INDEX), STYLE(DERIVED)},
};

static const Field alias_fields[] = {
    {ONE(TypeAlias, name),        IS(NAME)},
    {ONE(TypeAlias, constraint),  RECORD(CONSTRAINT), AS(type)},
    {LIST(TypeAlias, attributes), RECORD(ATTRIBUTE), AS(attribute)},
};

static const Field message_fields[] = {
    {ONE(UnitMessage, level), UP_TO(E_ALL), WORDS(LEVELS)},
    {ONE(UnitMessage, line),  NUMBER},
    {ONE(UnitMessage, text),  IS(NAME)},
};

/* A unit's constants are pieces of their own. */
static const Field unit_fields[] = {
    {ONE(UnitInfo, path),         IS(NAME)},
    {ONE(UnitInfo, content_hash), IS(WIDE)},
    {ONE(UnitInfo, priority),     NUMBER, STYLE(SIGNED)},
    {ONE(UnitInfo, flags),        NUMBER, BARE(UNIT_FLAGS)},
    {ONE(UnitInfo, halt_offset),  IS(WIDE)},
    {LIST(UnitInfo, messages),    RECORD(MESSAGE), AS(message)},
    {LIST(UnitInfo, aliases),     RECORD(ALIAS), AS(alias)},
};

static const Field head_fields[] = {
    {ONE(StoredUnit, info),               RECORD(UNIT)},
    {LIST(StoredUnit, hoisted_functions), IS(FUNCTION)},
    {LIST(StoredUnit, hoisted_classes),   IS(CLASS)},
};

static const Field local_fields[] = {
    {ONE(LocalInfo, name), IS(STRING)},
    {ONE(LocalInfo, type), IS(TYPE)},
};

static const Field fpi_fields[] = {
    {ONE(FpiEntry, start),  IS(POSITION)},
    {ONE(FpiEntry, end),    IS(POSITION)},
    {ONE(FpiEntry, push),   IS(POSITION)},
    {ONE(FpiEntry, call),   IS(POSITION)},
    {ONE(FpiEntry, depth),  NUMBER},
    {ONE(FpiEntry, parent), IS(INDEX)},
};

static const Field catch_fields[] = {
    {ONE(Catch, class_name), IS(STRING)},
    {ONE(Catch, handler),    IS(POSITION)},
};

static const Field eh_fields[] = {
    {ONE(EhEntry, start),           IS(POSITION)},
    {ONE(EhEntry, end),             IS(POSITION)},
    {ONE(EhEntry, parent),          IS(INDEX)},
    {ONE(EhEntry, region),          NUMBER},
    {ONE(EhEntry, depth),           NUMBER},
    {ONE(EhEntry, calls),           NUMBER},
    {LIST(EhEntry, catches),        RECORD(CATCH), AS(catch)},
    {ONE(EhEntry, funclet),         IS(POSITION)},
    {ONE(EhEntry, iterator),        IS(INDEX)},
    {ONE(EhEntry, iterator_by_ref), IS(BOOL)},
};

static const Field tables_fields[] = {
    {LIST(Body, locals),          RECORD(LOCAL)},
    {ONE(Body, iterator_count),   NUMBER},
    {ONE(Body, max_stack_cells),  NUMBER},
    {ONE(Body, has_calls),        IS(BOOL)},
    {LIST(Body, default_entries), IS(POSITION)},
    {LIST(Body, fpi),             RECORD(FPI)},
    {LIST(Body, eh),              RECORD(EH)},
};
// clang-format on
