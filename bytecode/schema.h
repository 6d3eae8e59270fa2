/* bytecode/schema.h: the stored fields of each record, as data. One description drives both the writer and the reader.
 *
 * A record is its fields in order, and a list is its count and then its items. No schema contains itself, so code that
 * walks one recurses only a few levels.
 */
#pragma once

#include "bytecode/body.h"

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

typedef struct Field {
    char name[20];
    uint8_t kind;
    bool is_list;    /* a VEC of that kind */
    uint16_t offset; /* in the record */
    uint16_t size;   /* of the field, or of one item */
    uint8_t schema;  /* of a record */
    uint32_t largest;
} Field;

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
