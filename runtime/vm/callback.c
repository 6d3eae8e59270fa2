/* runtime/vm/callback.c: what a callable value means to a builtin, to is_callable and to the type `callable`.
 *
 * These rules are wider than those of `$value()`: a callback may name self, parent or static, may qualify the method of
 * a pair, and takes the $this of the code that gave it where that fits.
 */
#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/native.h"
#include "value/string_builder.h"

typedef struct Search {
    Vm *vm;
    String **why;
    bool is_quiet;
    /* The code that gave the callback. */
    Class *scope, *late_class;
    Object *this;
    /* What is known of the callback so far. */
    Class *class;  /* where the method is looked for */
    Class *called; /* what `static` will mean */
    Object *object;
    bool names_class; /* then the object's own class has no say */
} Search;

static COLD PRINTF_LIKE(2, 3) bool refuse(const Search *search, const char *format, ...)
{
    if (search->why) {
        va_list arguments;
        va_start(arguments, format);
        *search->why = string_vformat(search->vm->cx, format, arguments);
        va_end(arguments);
    }
    return false;
}

/* `scope` is what self means. */
static bool enter_relative_class(Search *search, const char *keyword, Class *scope, bool is_quiet)
{
    bool is_parent = strcmp(keyword, "parent") == 0;

    if (!scope)
        return refuse(search, "cannot access \"%s\" when no class scope is active", keyword);
    if (is_parent && !scope->parent)
        return refuse(search, "cannot access \"parent\" when current class scope has no parent");
    if (!is_quiet)
        diagnose(search->vm->cx, E_DEPRECATED, "Use of \"%s\" in callables is deprecated", keyword);
    search->class = is_parent ? scope->parent : scope;
    search->called =
        search->late_class && class_is_a(search->late_class, search->class) ? search->late_class : search->class;
    search->object = search->object ? search->object : search->this;
    search->names_class |= strcmp(keyword, "self") != 0;
    return true;
}

static Class *load_class(Vm *vm, Slice name)
{
    Class *class = class_find(vm, name);

    if (!class) {
        String *text = string_new(vm->cx, name);
        class = class_load(vm, text);
        string_release(vm->cx, text);
    }
    return class;
}

static bool enter_class(Search *search, Slice name, Class *scope, bool is_quiet)
{
    if (slice_equal_folded(name, SLICE("self")))
        return enter_relative_class(search, "self", scope, is_quiet);
    if (slice_equal_folded(name, SLICE("parent")))
        return enter_relative_class(search, "parent", scope, is_quiet);
    if (slice_equal_folded(name, SLICE("static")))
        return enter_relative_class(search, "static", search->late_class, is_quiet);

    Class *class = load_class(search->vm, name);
    if (!class)
        return refuse(search, "class \"%.*s\" not found", SLICE_ARGS(name));
    if (!search->object && search->this && search->scope && class_is_a(search->this->class, search->scope) &&
        class_is_a(search->scope, class))
        search->object = search->this;
    search->class = search->called = class;
    search->names_class = true;
    return true;
}

/* `is_own` says that the class is the one that the pair's first member gave. */
static Function *find_stand_in(Search *search, Slice name, bool is_own)
{
    const Class *class = search->class;

    if (search->object && is_own)
        return class->magic[MAGIC_CALL] ? method_stand_in(search->vm, class->magic[MAGIC_CALL], name) : NULL;

    Function *stand_in = method_static_stand_in(search->vm, class, name, search->this);
    if (stand_in && !search->object && search->this && class_is_a(search->this->class, class))
        search->object = search->this;
    return stand_in;
}

static bool find_method(Search *search, Slice name, bool is_own, Callable *callable)
{
    const Class *class = search->class;
    const char *class_name = class->name->data;
    Function *method = search->names_class ? method_find(class, name, search->scope)
                                           : method_find_for_instance(search->vm, class, name, search->scope);

    if (!method) {
        if (!(search->names_class && slice_equal_folded(name, SLICE("__construct"))))
            method = find_stand_in(search, name, is_own);
    } else if (!method_is_visible(method, search->scope) &&
               class->magic[search->object ? MAGIC_CALL : MAGIC_CALL_STATIC]) {
        method = find_stand_in(search, name, is_own);
    }
    if (!method)
        return refuse(search, "class %s does not have a method \"%.*s\"", class_name, SLICE_ARGS(name));
    if (method->modifiers & MOD_ABSTRACT)
        return refuse(search, "cannot call abstract method %s::%s()", class_name, method->name->data);
    if (!search->object && !(method->modifiers & MOD_STATIC))
        return refuse(search, "non-static method %s::%s() cannot be called statically", class_name, method->name->data);
    if (!method_is_visible(method, search->scope))
        return refuse(search, "cannot access %s method %s::%.*s()", visibility_word(method->modifiers), class_name,
                      SLICE_ARGS(name));
    *callable =
        search->object ? callable_on_object(method, search->object) : (Callable){method, value_class(search->called)};
    return true;
}

/* "Class::name", alone or as the second member of a pair. */
static bool find_qualified_method(Search *search, const String *text, Slice qualifier, Slice name, Callable *callable)
{
    Class *given = search->class;

    if (!qualifier.length)
        return refuse(search, "invalid function name");
    if (!enter_class(search, qualifier, given ? given : search->scope, given || search->is_quiet))
        return false;
    if (given && !class_is_a(given, search->class))
        return refuse(search, "class %s is not a subclass of %s", given->name->data, search->class->name->data);
    if (given && !search->is_quiet)
        diagnose(search->vm->cx, E_DEPRECATED, "Callables of the form [\"%s\", \"%s\"] are deprecated",
                 given->name->data, text->data);
    return find_method(search, name, given == search->class, callable);
}

static bool search_string(Search *search, const String *text, Callable *callable)
{
    Slice qualifier;
    Slice name;

    if (method_name_split(string_slice(text), &qualifier, &name))
        return find_qualified_method(search, text, qualifier, name, callable);
    if (search->class)
        return find_method(search, string_slice(text), true, callable);
    return refuse(search, "function \"%s\" not found or invalid function name", text->data);
}

static bool search_members(Search *search, Value target, const String *name, Callable *callable)
{
    if (value_kind(target) == KIND_OBJECT) {
        search->object = target.object;
        search->class = target.object->class;
    } else if (!enter_class(search, string_slice(target.string), search->scope, search->is_quiet)) {
        return false;
    }
    return search_string(search, name, callable);
}

static bool search_pair(Search *search, const Array *pair, Callable *callable)
{
    Value target;
    Value name;

    if (pair->count != 2)
        return refuse(search, "array callback must have exactly two members");
    if (!callable_pair_peek(pair, &target, &name))
        return refuse(search, "array callback has to contain indices 0 and 1");
    if (!value_is(target, MAY_BE_OBJECT | MAY_BE_STRING))
        return refuse(search, "first array member is not a valid class name or object");
    if (value_kind(name) != KIND_STRING)
        return refuse(search, "second array member is not a valid method");

    /* The members may be references, which an autoloader or an error handler could overwrite. */
    target = value_dup(target);
    name = value_dup(name);
    bool found = search_members(search, target, name.string, callable);
    value_release(search->vm->cx, name);
    value_release(search->vm->cx, target);
    return found;
}

static bool resolve(Search *search, Value value, Callable *callable)
{
    if (value_kind(value) == KIND_OBJECT && callable_of_object(search->vm, value.object, callable))
        return true;
    if (!value_is(value, MAY_BE_STRING | MAY_BE_ARRAY))
        return refuse(search, "no array or string given");
    if (value_kind(value) == KIND_STRING && (callable->function = function_named(search->vm, value.string))) {
        callable->self = VALUE_UNINIT;
        return true;
    }

    const Frame *user = frame_find_user(search->vm->frame);
    if (user) {
        search->scope = user->function->scope;
        search->late_class = frame_static_class(user);
        search->this = frame_this(user);
    }
    return value_kind(value) == KIND_STRING ? search_string(search, value.string, callable)
                                            : search_pair(search, value.array, callable);
}

bool callable_resolve(Vm *vm, Value value, Callable *callable, String **why)
{
    return resolve(&(Search){.vm = vm, .why = why}, value, callable);
}

bool callable_resolve_quietly(Vm *vm, Value value, Callable *callable, String **why)
{
    return resolve(&(Search){.vm = vm, .why = why, .is_quiet = true}, value, callable);
}

bool callable_from_argument(Vm *vm, const Value *args, uint32_t index, Callable *callable)
{
    String *why = NULL;

    if (LIKELY(callable_resolve(vm, args[index], callable, &why)))
        return true;
    if (!vm_threw(vm))
        throw_argument_error(
            vm, "TypeError", index, "must be a valid callback%s, %s",
            function_param_at(native_frame(args)->function->info, index)->constraint.kinds & MAY_BE_NULL ? " or null"
                                                                                                         : "",
            why->data);
    string_release(vm->cx, why);
    return false;
}

bool callable_has_syntax(const Vm *vm, Value value)
{
    Value target;
    Value name;

    switch (value_kind(value)) {
    case KIND_STRING: return true;
    case KIND_OBJECT: return object_is_closure(vm, value.object) || value.object->class->magic[MAGIC_INVOKE];
    case KIND_ARRAY:
        return callable_pair_peek(value.array, &target, &name) && value_is(target, MAY_BE_OBJECT | MAY_BE_STRING) &&
               value_kind(name) == KIND_STRING;
    default: return false;
    }
}

static String *qualified_name(Vm *vm, const String *class_name, Slice name)
{
    StringBuilder out = {.cx = vm->cx};

    builder_append_string(&out, class_name);
    builder_append(&out, SLICE("::"));
    builder_append(&out, name);
    return builder_finish(&out);
}

String *callable_name(Vm *vm, Value value)
{
    Value target;
    Value name;

    if (value_kind(value) == KIND_ARRAY) {
        if (!callable_has_syntax(vm, value) || !callable_pair_peek(value.array, &target, &name))
            return string_new(vm->cx, SLICE("Array"));
        return qualified_name(vm, value_kind(target) == KIND_OBJECT ? target.object->class->name : target.string,
                              string_slice(name.string));
    }
    if (value_kind(value) != KIND_OBJECT)
        return value_to_string(vm->cx, value);
    if (!object_is_closure(vm, value.object))
        return qualified_name(vm, value.object->class->name, SLICE("__invoke"));

    const Function *function = closure_of(value.object)->function;
    if (!function->scope || (function->info->flags & FUNC_CLOSURE))
        return string_dup(function->name);
    return qualified_name(vm, function->scope->name, string_slice(function->name));
}
