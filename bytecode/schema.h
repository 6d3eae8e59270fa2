/* bytecode/schema.h: the stored fields of each record, as data. One description drives the writer, the reader,
 * the assembler and the dumps.
 *
 * A record is its fields in order, and a list is its count and then its items. No schema contains itself, so code that
 * walks one recurses only a few levels.
 */
#pragma once

#include "bytecode/body.h"
#include "bytecode/words.h"

typedef enum FieldKind {
    FIELD_BOOL,
    FIELD_NUMBER,   /* 32 bits, up to `largest` */
    FIELD_WIDE,     /* 64 bits */
    FIELD_INDEX,    /* 32 bits, often NO_INDEX */
    FIELD_FUNCTION, /* an index among the unit's functions */
    FIELD_CLASS,    /* or among its classes */
    FIELD_POSITION, /* an index into the code, its end or NO_INDEX; stored as a byte offset */
    FIELD_NAME,     /* a string */
    FIELD_STRING,   /* a string or NULL */
    FIELD_VALUE,    /* a literal, or uninitialized */
    FIELD_TYPE,
    FIELD_RECORD
} FieldKind;

/* How text writes a number. */
typedef enum FieldStyle {
    STYLE_PLAIN,
    STYLE_SIGNED,
    STYLE_BARE,   /* as its words alone, without the field's keyword */
    STYLE_LOCAL,  /* as the local that it is the index of */
    STYLE_DERIVED /* not at all: the emitter computes it */
} FieldStyle;

typedef struct Field {
    char name[20];
    uint8_t kind;
    bool is_list;    /* a VEC of that kind */
    uint16_t offset; /* in the record */
    uint16_t size;   /* of the field, or of one item */
    uint8_t schema;  /* of a record */
    uint32_t largest;
    char keyword[16]; /* in text, where that is not `name`. A list has one entry for each item, so this is singular */
    uint8_t words;    /* the Vocabulary of a number */
    uint8_t style;
    bool is_comment; /* a string that only reflection reads */
} Field;

static inline const char *field_keyword(const Field *field)
{
    return *field->keyword ? field->keyword : field->name;
}

typedef enum SchemaId {
    SCHEMA_INITIALIZER,
    SCHEMA_INTERSECTION,
    SCHEMA_CONSTRAINT,
    SCHEMA_ARGUMENT,
    SCHEMA_ATTRIBUTE,
    SCHEMA_PARAM,
    SCHEMA_CAPTURE,
    SCHEMA_STATIC,
    SCHEMA_FUNCTION,
    SCHEMA_PROPERTY,
    SCHEMA_CONSTANT,
    SCHEMA_TRAIT_RULE,
    SCHEMA_REQUIREMENT,
    SCHEMA_CLASS,
    SCHEMA_ALIAS,
    SCHEMA_MESSAGE,
    SCHEMA_UNIT,
    SCHEMA_HEAD, /* of a StoredUnit */
    SCHEMA_LOCAL,
    SCHEMA_FPI,
    SCHEMA_CATCH,
    SCHEMA_EH,
    SCHEMA_TABLES, /* of a Body: all but its code */
    SCHEMA_COUNT
} SchemaId;

typedef struct Schema {
    const Field *fields;
    uint32_t count;
} Schema;

extern const Schema schemas[SCHEMA_COUNT];

/* The layout of every VEC. */
typedef VEC(char) AnyList;

/* The field whose value text writes straight after the record's keyword, such as its name; or NULL. */
static inline const Field *schema_subject(SchemaId schema)
{
    const Field *first = schemas[schema].fields;
    return !first->is_list && (first->kind == FIELD_NAME || first->style == STYLE_LOCAL) ? first : NULL;
}

/* Text writes these records as one value, or else as braces alone, so more entries may follow them on a line. */
static inline bool schema_has_short_form(SchemaId schema)
{
    return schema == SCHEMA_CONSTRAINT || schema == SCHEMA_INITIALIZER;
}

/* How many items a field of the record has, and the place of one of them. A field that is no list has one. */
static inline uint32_t field_count(const Field *field, const void *record)
{
    return field->is_list ? ((const AnyList *)((const char *)record + field->offset))->count : 1;
}

static inline void *field_item(const Field *field, const void *record, uint32_t index)
{
    char *place = (char *)record + field->offset;
    return field->is_list ? ((AnyList *)place)->items + (size_t)index * field->size : place;
}

#define SCHEMA_EACH(field, schema)                                                                                     \
    for (const Field *field = schemas[schema].fields; (field) < schemas[schema].fields + schemas[schema].count;        \
         (field)++)
