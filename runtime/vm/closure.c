/* runtime/vm/closure.c: making, binding and freeing closures, and the methods of their class. */
#include "runtime/vm/closure.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/code.h"
#include "runtime/vm/native.h"

/* The object of a refused `new Closure` has no function. */
static uint32_t capture_count(const Closure *closure)
{
    return closure->function ? closure->function->info->captures.count : 0;
}

static uint32_t static_count(const Closure *closure)
{
    return closure->statics ? closure->function->info->statics.count : 0;
}

ALWAYS_INLINE SizeClass closure_size_class(const Function *function)
{
    return heap_class(align_up(sizeof(Closure), HEAP_GRANULE) + sizeof(Object) +
                      function->info->captures.count * sizeof(Value));
}

ALWAYS_INLINE Object *closure_allocate(Vm *vm, SizeClass size_class)
{
    return (Object *)((char *)heap_alloc_class(&vm->cx->heap, size_class) + align_up(sizeof(Closure), HEAP_GRANULE));
}

Object *closure_new(Vm *vm, Function *function, Value self)
{
    Class *class = known_class(vm, KNOWN_Closure);
    SizeClass size_class = closure_size_class(function);
    Object *object = closure_allocate(vm, size_class);

    if (value_kind(self) == KIND_OBJECT)
        self = callable_on_object(function, self.object).self;
    object_register(vm, object, class, size_class);
    *closure_of(object) = (Closure){function, self, NULL};
    return object;
}

Object *closure_from_callable(Vm *vm, const Callable *callable)
{
    const Function *function = callable->function;
    bool invokes_closure = function->scope && function->scope == vm->known_classes[KNOWN_Closure] &&
                           function == function->scope->magic[MAGIC_INVOKE];

    if ((function->info->flags & FUNC_CLOSURE) || invokes_closure)
        return object_dup(callable->self.object);
    return closure_new(vm, callable->function, callable->self);
}

/* Static variables */

static Value *closure_statics(Vm *vm, Closure *closure)
{
    size_t size = closure->function->info->statics.count * sizeof(Value);

    if (!closure->statics && size)
        closure->statics = memset(heap_alloc(&vm->cx->heap, size), 0, size);
    return closure->statics;
}

Value *frame_statics(Vm *vm, const Frame *frame)
{
    Function *function = frame->function;

    if (function->info->flags & FUNC_CLOSURE)
        return closure_statics(vm, closure_of(frame_closure(frame)));
    if (!function->statics)
        function->statics = ARENA_ARRAY(function->unit->stored->arena, Value, function->info->statics.count);
    return function->statics;
}

/* The class's behaviour */

/* `copy` has the same declaration as `original`, and nothing in its slots yet. */
static void copy_variables(Vm *vm, Object *copy, const Object *original)
{
    const Closure *source = closure_of(original);

    for (uint32_t i = 0; i < capture_count(source); i++)
        copy->slots[i] = value_dup(original->slots[i]);
    for (uint32_t i = 0; i < static_count(source); i++) {
        Value variable = source->statics[i];
        if (variable.tag == TAG_REF && variable.header->count == 1)
            variable = value_ref(ref_new_take(vm->cx, value_dup(variable.ref->value)));
        else
            variable = value_dup(variable);
        closure_statics(vm, closure_of(copy))[i] = variable;
    }
}

static Object *closure_copy(Vm *vm, const Object *original, Function *function, Value self)
{
    Object *copy = closure_new(vm, function, self);

    copy_variables(vm, copy, original);
    return copy;
}

Object *closure_clone(Vm *vm, const Object *object)
{
    return closure_copy(vm, object, closure_of(object)->function, closure_of(object)->self);
}

static void free_closure(Vm *vm, Object *object)
{
    Closure *closure = closure_of(object);

    for (uint32_t i = 0, count = capture_count(closure); i < count; i++)
        value_replace_take(vm->cx, &object->slots[i], VALUE_UNINIT);
    if (UNLIKELY(closure->statics)) {
        for (uint32_t i = 0; i < static_count(closure); i++)
            value_replace_take(vm->cx, &closure->statics[i], VALUE_UNINIT);
        heap_free(&vm->cx->heap, closure->statics, static_count(closure) * sizeof(Value));
        closure->statics = NULL;
    }
    value_replace_take(vm->cx, &closure->self, VALUE_UNINIT);
}

static void visit_closure(Object *object, ValueVisitor *visit, void *context)
{
    const Closure *closure = closure_of(object);

    visit(context, closure->self);
    for (uint32_t i = 0; i < capture_count(closure); i++)
        visit(context, object->slots[i]);
    for (uint32_t i = 0; i < static_count(closure); i++)
        visit(context, closure->statics[i]);
}

/* Only closures that wrap the same named function, on the same object or class, are equal. */
static int compare_closures(Vm *vm, Object *a, Object *b)
{
    if (!object_is_closure(vm, a) || !object_is_closure(vm, b))
        return 1;

    const Closure *left = closure_of(a);
    const Closure *right = closure_of(b);
    return left->function != right->function || (left->function->info->flags & FUNC_CLOSURE) ||
           left->self.tag != right->self.tag || (left->self.tag && left->self.header != right->self.header);
}

static void add_variable(Vm *vm, Array *variables, const String *name, Value value)
{
    if (value.tag != KIND_UNINIT)
        array_set_take(vm->cx, variables, key_name(name), value_dup_element(value));
}

/* Only the function's body has their names. */
static void add_captures(Vm *vm, Array *variables, const Object *object)
{
    Function *function = closure_of(object)->function;
    const Body *body = (function->code ? function->code : function_load_code(vm, function))->body;

    for (uint32_t i = 0; i < function->info->captures.count; i++)
        add_variable(vm, variables, body->locals.items[function->info->captures.items[i].local].name, object->slots[i]);
}

void add_static_variables(Vm *vm, Array *variables, const FuncInfo *info, const Value *statics)
{
    for (uint32_t i = 0; i < info->statics.count; i++) {
        const StaticInfo *declared = &info->statics.items[i];
        Value value = statics && statics[i].tag != KIND_UNINIT ? statics[i] : declared->literal;
        add_variable(vm, variables, declared->name, value.tag == KIND_UNINIT ? VALUE_NULL : value);
    }
}

Array *closure_variables(Vm *vm, const Object *object)
{
    const Closure *closure = closure_of(object);
    const FuncInfo *info = closure->function->info;
    const Value *statics = info->flags & FUNC_CLOSURE ? closure->statics : closure->function->statics;
    Array *variables = array_new_map(vm->cx, info->captures.count + info->statics.count);

    if (info->captures.count)
        add_captures(vm, variables, object);
    add_static_variables(vm, variables, info, statics);
    return variables;
}

static Array *describe_parameters(Vm *vm, const FuncInfo *info)
{
    Array *parameters = array_new_map(vm->cx, info->params.count);

    for (uint32_t i = 0; i < info->params.count; i++) {
        const ParamInfo *param = &info->params.items[i];
        String *name = string_format(vm->cx, "%s$%s", param->flags & PARAM_BY_REF ? "&" : "", param->name->data);
        array_set_take(vm->cx, parameters, key_name(name),
                       value_text(vm->cx, i < info->required_count ? SLICE("<required>") : SLICE("<optional>")));
        string_release(vm->cx, name);
    }
    return parameters;
}

static Array *describe_closure(Vm *vm, Object *object)
{
    const Closure *closure = closure_of(object);
    const FuncInfo *info = closure->function->info;
    Array *fields = array_new_map(vm->cx, 0);
    Array *variables = closure_variables(vm, object);
    Value name = value_string(callable_name(vm, value_object(object)));

    array_set_field_take(vm->cx, fields, info->flags & FUNC_CLOSURE ? "name" : "function", name);
    if (info->flags & FUNC_CLOSURE) {
        array_set_field_take(vm->cx, fields, "file", value_string(string_dup(function_file(closure->function))));
        array_set_field_take(vm->cx, fields, "line", value_int(info->line));
    }
    if (variables->count)
        array_set_field_take(vm->cx, fields, "static", value_array(array_dup(variables)));
    if (value_kind(closure->self) == KIND_OBJECT)
        array_set_field_take(vm->cx, fields, "this", value_dup(closure->self));
    if (info->params.count)
        array_set_field_take(vm->cx, fields, "parameter", value_array(describe_parameters(vm, info)));
    array_release(vm->cx, variables);
    return fields;
}

static Array *list_closure(Vm *vm, Object *object, ListingPurpose purpose)
{
    return purpose == LIST_FOR_DEBUG ? describe_closure(vm, object) : array_empty();
}

NATIVE_CLASS(Closure) = {.size = sizeof(Closure),
                         .free = free_closure,
                         .visit = visit_closure,
                         .compare = compare_closures,
                         .list = list_closure};

/* Binding */

static COLD PRINTF_LIKE(2, 3) bool refuse_binding(Vm *vm, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    String *reason = string_vformat(vm->cx, format, arguments);
    va_end(arguments);
    diagnose(vm->cx, E_WARNING, "Cannot %s, this will be an error in PHP 9", reason->data);
    string_release(vm->cx, reason);
    return false;
}

static bool check_binding(Vm *vm, const Closure *closure, const Object *this, const Class *scope)
{
    const Function *function = closure->function;
    bool is_named = !(function->info->flags & FUNC_CLOSURE);
    bool is_method = is_named && function->scope;
    bool is_static = function->modifiers & MOD_STATIC;

    if (this && is_static)
        return refuse_binding(vm, "bind an instance to a static closure");
    if (this && is_method && !class_is_a(this->class, function->scope))
        return refuse_binding(vm, "bind method %s::%s() to object of class %s", function->scope->name->data,
                              function->name->data, this->class->name->data);
    if (!this && is_method && !is_static)
        return refuse_binding(vm, "unbind $this of method");
    if (!this && value_kind(closure->self) == KIND_OBJECT && (function->info->flags & FUNC_USES_THIS))
        return refuse_binding(vm, "unbind $this of closure using $this");
    if (scope && scope != function->scope && (scope->traits & IS_BUILTIN))
        return refuse_binding(vm, "bind closure to scope of internal class %s", scope->name->data);
    if (is_named && scope != function->scope)
        return refuse_binding(vm, "rebind scope of closure created from %s", is_method ? "method" : "function");
    return true;
}

/* For a binding that has been checked. An object that is bound without a scope gets that of Closure. */
static Function *function_in_scope(Vm *vm, Function *function, const Object *this, Class *scope)
{
    if (!(function->info->flags & FUNC_CLOSURE))
        return function;
    if (this && !scope)
        scope = known_class(vm, KNOWN_Closure);
    return scope == function->scope ? function : unit_function(vm, function->unit, function->index, scope);
}

static Value bind(Vm *vm, const Object *object, Value new_this, Value new_scope)
{
    const Closure *closure = closure_of(object);
    Object *this = value_kind(new_this) == KIND_OBJECT ? new_this.object : NULL;
    Class *scope = value_kind(new_scope) == KIND_OBJECT ? new_scope.object->class : NULL;

    if (value_kind(new_scope) == KIND_STRING && slice_equal(string_slice(new_scope.string), SLICE("static"))) {
        scope = closure->function->scope;
    } else if (value_kind(new_scope) == KIND_STRING) {
        scope = class_load(vm, new_scope.string);
        if (!scope) {
            diagnose(vm->cx, E_WARNING, "Class \"%s\" not found", new_scope.string->data);
            return VALUE_NULL;
        }
    }
    if (!check_binding(vm, closure, this, scope))
        return VALUE_NULL;

    Function *function = function_in_scope(vm, closure->function, this, scope);
    Value self = !function->scope ? VALUE_UNINIT : this ? new_this : value_class(scope);
    return value_object(closure_copy(vm, object, function, self));
}

NATIVE_METHOD(Closure, __construct)
{
    return throw_error(vm->cx, "Error", "Instantiation of class Closure is not allowed");
}

NATIVE_METHOD(Closure, bind)
{
    return bind(vm, args[0].object, args[1], args[2]);
}

NATIVE_METHOD(Closure, bindTo)
{
    return bind(vm, native_this(args), args[0], args[1]);
}

static Value call_closure(Vm *vm, Object *object, const Value *args, uint32_t first)
{
    Callable callable = closure_callable_peek(object);
    return vm_call_with_array(vm, &callable, args + first, native_argc(args) - first, native_named_extras(args));
}

/* Runs `original` under another binding, through a closure that borrows all its variables and takes no object id. */
static Value call_through_view(Vm *vm, const Object *original, Function *function, const Value *args)
{
    SizeClass size_class = closure_size_class(function);
    Object *view = closure_allocate(vm, size_class);

    *view = (Object){.header = {1, KIND_OBJECT, 0, size_class}, .class = original->class};
    *closure_of(view) = (Closure){function, value_object(args[0].object), closure_statics(vm, closure_of(original))};
    memcpy(view->slots, original->slots, function->info->captures.count * sizeof(Value));

    Value result = call_closure(vm, view, args, 1);
    assert(view->header.count == 1);
    heap_free_class(&vm->cx->heap, closure_of(view), size_class);
    return result;
}

NATIVE_METHOD(Closure, call)
{
    const Object *object = native_this(args);
    Object *this = args[0].object;

    if (!check_binding(vm, closure_of(object), this, this->class))
        return VALUE_NULL;

    Function *function = function_in_scope(vm, closure_of(object)->function, this, this->class);
    if (!(function->info->flags & (FUNC_GENERATOR | FUNC_ASYNC)))
        return call_through_view(vm, object, function, args);

    Object *bound = closure_copy(vm, object, function, args[0]);
    Value result = call_closure(vm, bound, args, 1);
    object_release(vm, bound);
    return result;
}

NATIVE_METHOD(Closure, __invoke)
{
    Callable callable = closure_callable_peek(native_this(args));

    if (native_named_extras(args))
        return call_closure(vm, native_this(args), args, 0);
    return vm_call_keeping_ref(vm, callable.function, callable.self, args, native_argc(args));
}

NATIVE_METHOD(Closure, fromCallable)
{
    Callable callable;
    String *why = NULL;

    if (value_kind(args[0]) == KIND_OBJECT && object_is_closure(vm, args[0].object))
        return value_dup(args[0]);
    if (!callable_resolve(vm, args[0], &callable, &why)) {
        throw_error(vm->cx, "TypeError", "Failed to create closure from callable: %s", why->data);
        string_release(vm->cx, why);
        return VALUE_NULL;
    }

    Object *closure = closure_from_callable(vm, &callable);
    callable_release(vm, &callable);
    return value_object(closure);
}

NATIVE_METHOD(Closure, getCurrent)
{
    const Frame *caller = native_frame(args)->caller;

    if (!caller || !(caller->function->info->flags & FUNC_CLOSURE))
        return throw_error(vm->cx, "Error", "Current function is not a closure");

    /* The view that Closure::call makes must not outlive that call. */
    Object *current = frame_closure(caller);
    return value_object(current->id ? object_dup(current) : closure_clone(vm, current));
}
