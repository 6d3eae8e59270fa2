/* test/value/fixture.c: the hooks of the tests' context. */
#include "test/value/fixture.h"

enum {
    OBJECT_SIZE = sizeof(Object) + sizeof(Value)
};

static void log_diagnostic(Context *cx, ErrorLevel level, String *message)
{
    Fixture *fixture = (Fixture *)cx;
    buffer_format(&fixture->log, "[%d %s]", level, message->data);
    if (level == E_ERROR)
        longjmp(fixture->fatal, 1);
}

static void log_throw(Context *cx, const char *class_name, String *message)
{
    Fixture *fixture = (Fixture *)cx;
    buffer_format(&fixture->log, "[%s %s]", class_name, message->data);
    cx->exception = &fixture->thrown;
}

static void destroy_object(Context *cx, Object *object)
{
    buffer_append_bytes(&((Fixture *)cx)->freed, &object->id, sizeof object->id);
    value_release(cx, object->slots[0]);
    heap_free(&cx->heap, object, OBJECT_SIZE);
}

static const char *class_name(UNUSED Context *cx, UNUSED const Object *object)
{
    return "stdClass";
}

static String *object_to_string(UNUSED Context *cx, UNUSED Object *object)
{
    return NULL;
}

static bool object_is_enum_case(UNUSED Context *cx, UNUSED const Object *object)
{
    return false;
}

Context *fixture_init(Fixture *fixture)
{
    static const ContextHooks hooks = {
        .diagnose = log_diagnostic,
        .throw_error = log_throw,
        .destroy_object = destroy_object,
        .class_name = class_name,
        .object_to_string = object_to_string,
        .object_is_enum_case = object_is_enum_case,
    };
    memset(fixture, 0, sizeof *fixture);
    context_init(&fixture->cx, &hooks);
    return &fixture->cx;
}

void fixture_destroy(Fixture *fixture)
{
    context_destroy(&fixture->cx);
    buffer_free(&fixture->log);
    buffer_free(&fixture->freed);
}

Value fixture_object_take(Context *cx, uint32_t id, Value property)
{
    Object *object = heap_alloc(&cx->heap, OBJECT_SIZE);
    *object = (Object){.header = {1, KIND_OBJECT, 0, heap_class(OBJECT_SIZE)}, .id = id};
    object->slots[0] = property;
    return value_object(object);
}

uint64_t fixture_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}
