/* runtime/loader/constants.c: global constants. Their own name is exact, and their namespace is found in any case. */
#include <gnu/libc-version.h>
#include <limits.h>
#include <stdlib.h>

#include "bytecode/notes.h"
#include "runtime/lib/pcre/regex.h"
#include "runtime/lib/streams/stream.h"
#include "runtime/loader/tables.h"
#include "runtime/startup/fallbacks.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/evaluation.h"
#include "value/static_value.h"

/* The name with its namespace in lower case. */
static String *table_key(Vm *vm, Slice name)
{
    String *key = string_alloc(vm->cx, name.length);
    const char *last = memrchr(name.data, '\\', name.length);

    for (size_t i = 0; i < name.length; i++)
        key->data[i] = last && name.data + i < last ? ascii_lower(name.data[i]) : name.data[i];
    return key;
}

static Constant *new_constant(Vm *vm, String *name, const ConstantInfo *info, SourceUnit *unit)
{
    Constant *constant = ARENA_NEW(&vm->arena, Constant);

    *constant = (Constant){.name = string_dup(name),
                           .info = info,
                           .unit = unit,
                           .is_deprecated = info && has_attribute(&info->attributes, "Deprecated")};
    return constant;
}

static Constant *find_builtin_constant(Vm *vm, Slice name)
{
    NameMap *known = &vm->declarations->builtin_constants;
    Constant *constant = name_map_find(known, name);
    Diagnostic error = {0};
    uint32_t index;
    SourceUnit *unit = constant ? NULL : system_symbol(vm, SYMBOL_CONSTANT, name, &index);

    if (!unit)
        return constant;
    const ConstantInfo *info = unit_read_constant(unit->stored, index, &error);
    if (!info)
        fatal_damage(vm, &error);
    constant = new_constant(vm, info->name, info, unit);
    constant->value = info->value.value;
    return *name_map_place(&vm->arena, known, string_slice(info->name)) = constant;
}

static Constant *find_keyword_constant(Vm *vm, Slice name)
{
    static const char words[][6] = {"TRUE", "FALSE", "NULL"};

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!slice_equal_folded(name, slice_of(words[i])))
            continue;
        Constant **known =
            (Constant **)name_map_place(&vm->arena, &vm->declarations->builtin_constants, slice_of(words[i]));
        if (!*known) {
            *known = new_constant(vm, string_new(vm->cx, slice_of(words[i])), NULL, NULL);
            (*known)->value = i == 2 ? VALUE_NULL : value_bool(i == 0);
        }
        return *known;
    }
    return NULL;
}

Constant *constant_lookup(Vm *vm, Slice name)
{
    Constant *constant = name_map_find(&vm->declarations->constants, name);

    if (!constant && memchr(name.data, '\\', name.length)) {
        String *key = table_key(vm, name);
        constant = name_map_find(&vm->declarations->constants, string_slice(key));
        string_release(vm->cx, key);
    }
    constant = constant ? constant : find_builtin_constant(vm, name);
    return constant ? constant : find_keyword_constant(vm, name);
}

/* The system library only names these constants. */
static void supply_value(Vm *vm, Constant *constant)
{
    static const char names[][7] = {"STDIN", "STDOUT", "STDERR"};

    if (slice_equal(string_slice(constant->name), SLICE("PHP_BINARY"))) {
        char path[PATH_MAX];
        evaluation_refuse(vm, OBSTACLE_WORLD, "reads PHP_BINARY");
        constant->value = value_text(vm->cx, slice_of(realpath("/proc/self/exe", path) ? path : ""));
    }
    if (slice_equal(string_slice(constant->name), SLICE("ICONV_VERSION"))) {
        evaluation_refuse(vm, OBSTACLE_WORLD, "reads ICONV_VERSION");
        constant->value = value_text(vm->cx, slice_of(gnu_get_libc_version()));
    }
    if (slice_starts_with(string_slice(constant->name), SLICE("PCRE_"))) {
        evaluation_refuse(vm, OBSTACLE_WORLD, "reads %s", constant->name->data);
        constant->value = regex_library_fact(vm, string_slice(constant->name));
    }
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        if (!slice_equal(string_slice(constant->name), slice_of(names[i])))
            continue;
        evaluation_refuse(vm, OBSTACLE_WORLD, "uses %s", names[i]);
        constant->value = standard_stream_peek(vm, i);
    }
}

const Value *constant_value(Vm *vm, Constant *constant)
{
    if (constant->value.tag == KIND_UNINIT)
        supply_value(vm, constant);
    if (constant->value.tag == KIND_UNINIT) {
        Value value = initializer_evaluate(vm, &constant->info->value, constant->unit, NULL);
        if (vm_threw(vm))
            return NULL;
        constant->value = value;
    }
    return &constant->value;
}

static bool is_halt_offset(const String *name)
{
    return slice_equal(string_slice(name), SLICE("__COMPILER_HALT_OFFSET__"));
}

static const Value *halt_offset(SourceUnit *unit, const String *name)
{
    if (!unit || !unit->stored->info.halt_offset || !is_halt_offset(name))
        return NULL;
    unit->halt_offset = value_int(unit->stored->info.halt_offset);
    return &unit->halt_offset;
}

const Value *constant_read_quietly(Vm *vm, SourceUnit *unit, const String *name)
{
    enum {
        MOST_UNKNOWN = 256,
        LONGEST_UNKNOWN = 64
    };
    NameMap *unknown = &vm->declarations->unknown_constants;
    Slice text = string_slice(name);
    Constant *constant = name_map_find_hashed(&vm->declarations->constants, text, string_hash(name));

    if (!constant && !name_map_find_hashed(unknown, text, name->hash)) {
        constant = constant_lookup(vm, text);
        if (!constant && unknown->entries.count < MOST_UNKNOWN && text.length <= LONGEST_UNKNOWN &&
            !memchr(text.data, '\\', text.length))
            *name_map_place(&vm->arena, unknown, string_slice(static_string(&vm->arena, text))) = unknown;
    }
    return constant ? constant_value(vm, constant) : halt_offset(unit, name);
}

const Value *constant_read(Vm *vm, SourceUnit *unit, String *name, String *fallback)
{
    Constant *constant = constant_lookup(vm, string_slice(name));

    if (!constant && fallback)
        constant = constant_lookup(vm, string_slice(fallback));
    if (!constant) {
        const Value *offset = halt_offset(unit, fallback ? fallback : name);
        if (!offset)
            throw_error(vm->cx, "Error", "Undefined constant \"%s\"", name->data);
        return offset;
    }
    if (constant->is_deprecated) {
        String *what = string_format(vm->cx, "Constant %s", constant->name->data);
        /* The attribute's message may itself read the constant. */
        if (!constant->is_warning) {
            constant->is_warning = true;
            diagnose_deprecated(vm, what->data, &constant->info->attributes, constant->unit, NULL);
            constant->is_warning = false;
        }
        string_release(vm->cx, what);
    }
    return vm_threw(vm) ? NULL : constant_value(vm, constant);
}

const Value *constant_find(Vm *vm, const String *name)
{
    const Constant *constant = constant_lookup(vm, string_slice(name));
    return constant && !constant->is_deprecated && constant->value.tag != KIND_UNINIT ? &constant->value : NULL;
}

static const ConstantInfo *listed_constant(const SourceUnit *unit, const String *name, uint32_t line)
{
    VEC_EACH (info, unit->stored->info.constants) {
        if (string_equal(info->name, name) &&
            (initializer_is_present(&info->value) || info->line == line || repo_has_address(unit->stored->repo, line)))
            return info;
    }
    return NULL;
}

void constant_add_take(Vm *vm, String *name, const ConstantInfo *info, SourceUnit *unit, Value value)
{
    Constant *constant = new_constant(vm, name, info, unit);

    if (unit)
        unit->may_be_freed = false;
    fallbacks_settle(vm, name);
    constant->value = value;
    *name_map_place(&vm->arena, &vm->declarations->constants, string_slice(table_key(vm, string_slice(name)))) =
        constant;
}

bool constant_declare(Vm *vm, SourceUnit *unit, String *name, Value value)
{
    if (is_halt_offset(name) || constant_lookup(vm, string_slice(name))) {
        String *key = table_key(vm, string_slice(name));
        diagnose(vm->cx, E_WARNING, "Constant %s already defined, this will be an error in PHP 9", key->data);
        string_release(vm->cx, key);
        return false;
    }
    constant_add_take(vm, name, unit ? listed_constant(unit, name, vm_current_place(vm).line) : NULL, unit,
                      value_dup(value));
    return true;
}
