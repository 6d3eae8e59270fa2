/* runtime/lib/reflection/describe.c: the text that __toString gives for each kind of declaration. */
#include "runtime/lib/reflection/reflector.h"
#include "runtime/vm/backtrace.h"
#include "runtime/vm/lazy.h"

typedef struct Page {
    Vm *vm;
    StringBuilder *out;
    int indent;
} Page;

static Page indented(Page page, int by)
{
    page.indent += by;
    return page;
}

static void put(Page page, const char *text)
{
    builder_append(page.out, slice_of(text));
}

static void put_if(Page page, bool condition, const char *text)
{
    if (condition)
        put(page, text);
}

/* Starts a line. */
static StringBuilder *line(Page page)
{
    builder_repeat(page.out, ' ', (size_t)page.indent);
    return page.out;
}

static void put_doc_comment(Page page, const Reflector *self)
{
    const String *comment = reflector_comment(page.vm, self);

    if (comment)
        builder_format(line(page), "%s\n", comment->data);
}

static void put_type(Page page, const Constraint *type)
{
    if (type && type->spelling)
        builder_format(page.out, "%s ", type->spelling->data);
}

static void put_origin(Page page, const Reflector *self, bool is_deprecated)
{
    const char *extension = reflected_extension(self);

    put(page, self->is_builtin ? "<internal" : "<user");
    put_if(page, is_deprecated, ", deprecated");
    if (extension)
        builder_format(page.out, ":%s", extension);
}

/* Values */

static void describe_literal(Vm *vm, StringBuilder *out, Value value);

static void describe_array(Vm *vm, StringBuilder *out, const Array *array)
{
    bool is_list = array_is_list(array), is_first = true;

    builder_append_byte(out, '[');
    ARRAY_EACH (position, array) {
        builder_append(out, is_first ? SLICE("") : SLICE(", "));
        is_first = false;
        if (!is_list) {
            describe_literal(vm, out, key_value(array_key_at(array, position)));
            builder_append(out, SLICE(" => "));
        }
        describe_literal(vm, out, array->values[position]);
    }
    builder_append_byte(out, ']');
}

static void describe_literal(Vm *vm, StringBuilder *out, Value value)
{
    if (value_kind(value) == KIND_STRING) {
        Buffer escaped = {0};
        buffer_append_escaped(&escaped, string_slice(value.string));
        builder_format(out, "'%s'", buffer_text(&escaped));
        buffer_free(&escaped);
    } else if (value_kind(value) != KIND_ARRAY) {
        backtrace_format_value(vm, out, value);
    } else if (context_has_stack(vm->cx)) {
        describe_array(vm, out, value.array);
    }
}

void describe_initializer(Vm *vm, StringBuilder *out, const Initializer *initializer, const String *text)
{
    if (initializer->function && text)
        builder_append_string(out, text);
    else
        describe_literal(vm, out, initializer->value);
}

static void put_constant_value(Page page, Value value)
{
    if (value_is(value, MAY_BE_ARRAY | MAY_BE_OBJECT)) {
        put(page, value_kind(value) == KIND_ARRAY ? "Array" : "Object");
        return;
    }
    String *text = value_to_string(page.vm->cx, value);
    builder_append_string(page.out, text);
    string_release(page.vm->cx, text);
}

/* Constants and properties */

static void describe_class_constant(Page page, const Reflector *self)
{
    const Value *value = class_constant_value(page.vm, self->class_constant);

    if (!value)
        return;
    put_doc_comment(page, self);
    builder_format(line(page), "Constant [ %s%s %s %s ] { ", self->modifiers & MOD_FINAL ? "final " : "",
                   visibility_word(self->modifiers),
                   self->type->spelling ? self->type->spelling->data : value_type_name(page.vm->cx, *value),
                   self->name->data);
    put_constant_value(page, *value);
    put(page, " }\n");
}

static void describe_case(Page page, const Reflector *self)
{
    const Value *value = class_constant_value(page.vm, self->class_constant);

    put_doc_comment(page, self);
    builder_format(line(page), "Case %s", self->name->data);
    if (value && self->owner->info->enum_base) {
        put(page, " = ");
        put_constant_value(page, value->object->slots[1]);
    }
    put(page, "\n");
}

static void describe_constant(Page page, const Reflector *self)
{
    const Value *value = constant_value(page.vm, self->constant);

    if (!value)
        return;

    bool is_persistent = self->is_builtin && value_kind(*value) != KIND_RESOURCE,
         is_deprecated = self->constant->is_deprecated;
    put(page, "Constant [ ");
    if (is_persistent || is_deprecated)
        put(page, !is_deprecated ? "<persistent> " : is_persistent ? "<persistent, deprecated> " : "<deprecated> ");
    builder_format(page.out, "%s %s ] { ", value_type_name(page.vm->cx, *value), self->name->data);
    put_constant_value(page, *value);
    put(page, " }\n");
}

static void put_hooks(Page page, const Property *property)
{
    if (!property->hooks[HOOK_GET] && !property->hooks[HOOK_SET])
        return;
    put(page, " {");
    for (HookKind kind = 0; kind < HOOK_COUNT; kind++) {
        const Function *hook = property->hooks[kind];
        if (hook)
            builder_format(page.out, "%s %s;", hook->modifiers & MOD_FINAL ? " final" : "",
                           kind == HOOK_GET ? "get" : "set");
    }
    put(page, " }");
}

static void describe_property(Page page, const Reflector *self)
{
    const Property *property = self->property;

    put_doc_comment(page, self);
    builder_append(line(page), property ? SLICE("Property [ ") : SLICE("Property [ <dynamic> "));
    put_if(page, self->modifiers & MOD_ABSTRACT, "abstract ");
    put_if(page, self->modifiers & MOD_FINAL, "final ");
    builder_format(page.out, "%s ", visibility_word(self->modifiers));
    put_if(page, self->modifiers & MOD_PRIVATE_SET, "private(set) ");
    put_if(page, self->modifiers & MOD_PROTECTED_SET, "protected(set) ");
    put_if(page, self->modifiers & MOD_STATIC, "static ");
    put_if(page, self->modifiers & MOD_READONLY, "readonly ");
    put_if(page, self->modifiers & MOD_VIRTUAL, "virtual ");
    put_type(page, self->type);
    builder_format(page.out, "$%s", self->name->data);
    if (property && property_has_default(property)) {
        put(page, " = ");
        describe_initializer(page.vm, page.out, &property->info->default_value, property->info->default_text);
    }
    if (property)
        put_hooks(page, property);
    put(page, " ]\n");
}

/* Functions */

static void describe_parameter(Page page, const Reflector *self)
{
    const FuncInfo *info = self->function->info;
    const ParamInfo *param = &info->params.items[self->index];
    bool is_optional = self->index >= info->required_count;

    builder_format(line(page), "Parameter #%u [ <%s> ", self->index, is_optional ? "optional" : "required");
    put_type(page, self->type);
    put_if(page, param->flags & PARAM_BY_REF, "&");
    put_if(page, param->flags & PARAM_VARIADIC, "...");
    builder_format(page.out, "$%s", self->name->data);
    if (is_optional && !(param->flags & PARAM_VARIADIC)) {
        put(page, " = ");
        if (!parameter_has_default(self))
            put(page, "<default>");
        else if (self->is_builtin && param->default_text)
            builder_append_string(page.out, param->default_text);
        else
            describe_initializer(page.vm, page.out, &param->default_value, param->default_text);
    }
    put(page, " ]");
}

static void put_inheritance(Page page, const Reflector *self)
{
    const Class *parent = self->owner->parent;
    const Function *overwritten = parent ? class_find_method(parent, string_slice(self->name)) : NULL;
    const Function *prototype = reflected_prototype(self);

    if (self->owner != self->class)
        builder_format(page.out, ", inherits %s", self->owner->name->data);
    else if (overwritten && !(overwritten->modifiers & (MOD_PRIVATE | MOD_HIDDEN)))
        builder_format(page.out, ", overwrites %s", overwritten->scope->name->data);
    if (prototype)
        builder_format(page.out, ", prototype %s", prototype->scope->name->data);
    put_if(page, self->function == self->owner->magic[MAGIC_CONSTRUCT], ", ctor");
}

static void put_bound_variables(Page page, const Reflector *self)
{
    Array *variables = reflected_variables(page.vm, self);
    uint32_t number = 0;

    if (variables->count) {
        put(page, "\n");
        builder_format(line(page), "- Bound Variables [%u] {\n", variables->count);
        ARRAY_EACH (position, variables)
            builder_format(line(page), "    Variable #%u [ $%s ]\n", number++,
                           array_key_at(variables, position).string->data);
        builder_append(line(page), SLICE("}\n"));
    }
    array_release(page.vm->cx, variables);
}

static void put_signature(Page page, const Reflector *self)
{
    const FuncInfo *info = self->function->info;

    if (info->params.count || info->returns.spelling || (self->is_builtin && !self->is_invoker)) {
        put(page, "\n");
        builder_format(line(page), "- Parameters [%u] {\n", info->params.count);
        for (uint32_t i = 0; i < info->params.count; i++) {
            Reflector parameter = reflect_parameter(self, i);
            describe_parameter(indented(page, 2), &parameter);
            put(page, "\n");
        }
        builder_append(line(page), SLICE("}\n"));
    }
    if (info->returns.spelling)
        builder_format(line(page), "- %s [ %s ]\n", self->type ? "Return" : "Tentative return",
                       info->returns.spelling->data);
}

static void describe_function(Page page, const Reflector *self)
{
    const FuncInfo *info = self->function->info;
    bool is_closure = value_kind(self->held) == KIND_OBJECT && !self->is_invoker;

    put_doc_comment(page, self);
    builder_format(line(page), "%s [ ", is_closure ? "Closure" : self->owner ? "Method" : "Function");
    put_origin(page, self, has_attribute(self->attributes, "Deprecated"));
    if (self->owner)
        put_inheritance(page, self);
    put(page, "> ");
    put_if(page, self->modifiers & MOD_ABSTRACT, "abstract ");
    put_if(page, self->modifiers & MOD_FINAL, "final ");
    put_if(page, self->modifiers & MOD_STATIC, "static ");
    put_if(page, self->owner, visibility_word(self->modifiers));
    builder_format(page.out, "%s %s%s ] {\n", self->owner ? " method" : "function",
                   info->flags & FUNC_RETURNS_REF ? "&" : "", self->name->data);
    if (!self->is_builtin)
        builder_format(line(page), "  @@ %s %u - %u\n", function_file(self->function)->data, info->line,
                       info->end_line);
    if (is_closure)
        put_bound_variables(indented(page, 2), self);
    put_signature(indented(page, 2), self);
    builder_append(line(page), SLICE("}\n"));
}

/* Classes */

/* The members of one kind, which are written aside because their number comes first. */
typedef struct Section {
    StringBuilder text;
    uint32_t count;
} Section;

static Page section_add(Vm *vm, Section *section)
{
    section->text.cx = vm->cx;
    section->count++;
    return (Page){vm, &section->text, 4};
}

static void put_section(Page page, const char *title, Section section)
{
    builder_format(page.out, "\n  - %s [%u] {\n", title, section.count);
    builder_append(page.out, builder_slice(&section.text));
    put(page, "  }\n");
    if (section.count)
        builder_discard(&section.text);
}

static Section list_constants(Vm *vm, const Class *class, uint32_t wanted)
{
    Section section = {0};

    VEC_EACH (entry, class->constants.entries) {
        Reflector constant = reflect_class_constant(entry->value);
        if ((constant.modifiers & (MOD_ENUM_CASE | MOD_HIDDEN)) == wanted && !vm_threw(vm))
            (wanted ? describe_case : describe_class_constant)(section_add(vm, &section), &constant);
    }
    return section;
}

static Section list_properties(Vm *vm, Class *class, uint32_t staticness)
{
    Section section = {0};

    VEC_EACH (entry, class->properties.entries) {
        Reflector property = reflect_property(class, entry->value);
        if (property_is_reflected(class, entry->value) && (property.modifiers & MOD_STATIC) == staticness)
            describe_property(section_add(vm, &section), &property);
    }
    return section;
}

static Section list_dynamic_properties(Vm *vm, const Reflector *self)
{
    const Object *object = lazy_target_peek(vm, self->held.object);
    const Array *dynamic = object->dynamic ? object->dynamic : array_empty();
    Section section = {0};

    ARRAY_EACH (position, dynamic) {
        Reflector property = reflect_dynamic_property(self->class, array_key_at(dynamic, position).string);
        if (property.name->data[0] && !class_find_property(self->class, property.name))
            describe_property(section_add(vm, &section), &property);
    }
    return section;
}

static Section list_methods(Vm *vm, Class *class, uint32_t staticness)
{
    Section section = {0};

    VEC_EACH (entry, class->methods.entries) {
        Reflector method = reflect_method(class, entry->value);
        if ((method.modifiers & (MOD_STATIC | MOD_HIDDEN)) != staticness ||
            ((method.modifiers & MOD_PRIVATE) && method.owner != class))
            continue;
        Page page = section_add(vm, &section);
        put_if(page, section.count > 1, "\n");
        describe_function(page, &method);
    }
    return section;
}

static void put_class_heading(Page page, const Reflector *self)
{
    const Class *class = self->class;
    const char *separator = class->kind == CLASS_INTERFACE ? " extends " : " implements ";

    builder_format(page.out, "%s [ ", self->held.tag ? "Object of class" : class_kind_word(class, true));
    put_origin(page, self, false);
    put(page, "> ");
    put_if(page, (class->traits & HAS_HOOKS) || ((class->traits & IS_TRAVERSABLE) && class->kind != CLASS_INTERFACE),
           "<iterateable> ");
    if (class->kind == CLASS_PLAIN) {
        put_if(page, self->modifiers & MOD_ABSTRACT, "abstract ");
        put_if(page, self->modifiers & MOD_FINAL, "final ");
        put_if(page, self->modifiers & MOD_READONLY, "readonly ");
    }
    builder_format(page.out, "%s %s", class_kind_word(class, false), class->name->data);
    if (class->parent)
        builder_format(page.out, " extends %s", class->parent->name->data);
    if (class->info->enum_base)
        put(page, class->info->enum_base == MAY_BE_INT ? ": int" : ": string");
    VEC_EACH (interface, class->interfaces) {
        builder_format(page.out, "%s%s", separator, (*interface)->name->data);
        separator = ", ";
    }
    put(page, " ] {\n");
}

static void describe_class(Page page, const Reflector *self)
{
    Vm *vm = page.vm;
    Class *class = self->class;
    Section cases = list_constants(vm, class, MOD_ENUM_CASE);

    put_doc_comment(page, self);
    put_class_heading(page, self);
    if (!self->is_builtin)
        builder_format(page.out, "  @@ %s %u-%u\n", class->unit->path->data, class->info->line, class->info->end_line);
    if (cases.count)
        put_section(page, "Enum cases", cases);
    put_section(page, "Constants", list_constants(vm, class, 0));
    put_section(page, "Static properties", list_properties(vm, class, MOD_STATIC));
    put_section(page, "Static methods", list_methods(vm, class, MOD_STATIC));
    put_section(page, "Properties", list_properties(vm, class, 0));
    if (self->held.tag)
        put_section(page, "Dynamic properties", list_dynamic_properties(vm, self));
    put_section(page, "Methods", list_methods(vm, class, 0));
    put(page, "}\n");
}

void describe(Vm *vm, StringBuilder *out, const Reflector *reflector)
{
    Page page = {vm, out, 0};

    switch (reflector->subject) {
    case SUBJECT_CLASS: describe_class(page, reflector); break;
    case SUBJECT_PROPERTY: describe_property(page, reflector); break;
    case SUBJECT_CLASS_CONSTANT: describe_class_constant(page, reflector); break;
    case SUBJECT_PARAMETER: describe_parameter(page, reflector); break;
    case SUBJECT_CONSTANT: describe_constant(page, reflector); break;
    default: describe_function(page, reflector);
    }
}
