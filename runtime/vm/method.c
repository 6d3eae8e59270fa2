/* runtime/vm/method.c: method look-up, and the stand-ins of undefined methods. */
#include "runtime/vm/method.h"

#include "value/static_value.h"

Function *method_find_for_instance(const Vm *vm, const Class *class, Slice name, const Class *scope)
{
    Function *method = method_find(class, name, scope);

    if (UNLIKELY(!method)) {
        bool invokes = class == vm->known_classes[KNOWN_Closure] && slice_equal_folded(name, SLICE("__invoke"));
        return invokes ? class_find_method(class, name) : NULL;
    }
    if (scope && method->scope != scope && class_is_a(method->scope, scope)) {
        Function *own = class_find_method(scope, name);
        if (own && (own->modifiers & MOD_PRIVATE) && own->scope == scope)
            return own;
    }
    return method;
}

static Function *stand_in_new(Vm *vm, Function *handler, Slice name)
{
    FuncInfo *info = ARENA_NEW(&vm->arena, FuncInfo);

    info->name = static_string(&vm->arena, name);
    info->flags = handler->info->flags & (FUNC_RETURNS_REF | FUNC_NO_DISCARD);
    info->attributes = handler->info->attributes;
    info->modifiers = MOD_PUBLIC | (handler->modifiers & (MOD_STATIC | MOD_ABSTRACT));
    VEC_ALLOCATE(&vm->arena, info->params, 1);
    info->params.items[0] = (ParamInfo){
        .name = static_string(&vm->arena, SLICE("arguments")),
        .flags = PARAM_VARIADIC,
        .constraint = {.spelling = static_string(&vm->arena, SLICE("mixed")), .kinds = MAY_BE_ANY},
    };

    Function *stand_in = function_new(&vm->arena, info, handler->unit, handler->index);
    stand_in->scope = handler->scope;
    stand_in->forwards_to = handler;
    return stand_in;
}

Function *method_stand_in(Vm *vm, Function *handler, Slice name)
{
    NameMap *known = &handler->scope->stand_ins[(handler->modifiers & MOD_STATIC) != 0];
    Function *stand_in = name_map_find(known, name);

    if (UNLIKELY(!stand_in)) {
        stand_in = stand_in_new(vm, handler, name);
        *name_map_place(&vm->arena, known, string_slice(stand_in->name)) = stand_in;
    }
    return stand_in;
}

Function *method_invoke_by_value(Vm *vm, const Function *invoke)
{
    Function **twin = (Function **)name_map_place(&vm->arena, &invoke->scope->stand_ins[0], string_slice(invoke->name));

    if (!*twin) {
        FuncInfo *info = arena_copy(&vm->arena, invoke->info, sizeof *info);
        info->params.items = arena_copy(&vm->arena, info->params.items, sizeof(ParamInfo));
        info->params.items[0].flags = PARAM_VARIADIC;
        *twin = function_new(&vm->arena, info, invoke->unit, invoke->index);
        (*twin)->scope = invoke->scope;
        (*twin)->native = invoke->native;
        (*twin)->is_builtin = true;
    }
    return *twin;
}

Function *method_static_stand_in(Vm *vm, const Class *class, Slice name, const Object *this)
{
    if (class->magic[MAGIC_CALL] && this && class_is_a(this->class, class))
        return method_stand_in(vm, this->class->magic[MAGIC_CALL], name);
    return class->magic[MAGIC_CALL_STATIC] ? method_stand_in(vm, class->magic[MAGIC_CALL_STATIC], name) : NULL;
}

bool method_name_split(Slice text, Slice *qualifier, Slice *name)
{
    const char *colon = memrchr(text.data, ':', text.length);

    if (!colon || colon == text.data || colon[-1] != ':')
        return false;
    *qualifier = (Slice){text.data, (size_t)(colon - 1 - text.data)};
    *name = slice_from(text, qualifier->length + 2);
    return true;
}
