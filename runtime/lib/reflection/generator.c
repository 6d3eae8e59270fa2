/* runtime/lib/reflection/generator.c: ReflectionGenerator. */
#include "runtime/vm/generator.h"

#include "runtime/lib/reflection/reflector.h"

/* NULL after throwing. */
static const Frame *live_frame(Vm *vm, const Reflector *self)
{
    const Frame *frame = generator_frame(self->held.object);

    if (!frame)
        throw_reflection(vm, "Cannot fetch information from a closed Generator");
    return frame;
}

NATIVE_METHOD(ReflectionGenerator, __construct)
{
    return reflector_assign(vm, native_this(args), &(Reflector){.subject = SUBJECT_OTHER, .held = args[0]});
}

REFLECTOR_METHOD(ReflectionGenerator, isClosed)
{
    return value_bool(!generator_frame(self->held.object));
}

REFLECTOR_METHOD(ReflectionGenerator, getExecutingLine)
{
    const Frame *frame = live_frame(vm, self);
    return frame ? value_int(frame_line(frame)) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionGenerator, getExecutingFile)
{
    const Frame *frame = live_frame(vm, self);
    return frame ? text_or_false(function_file(frame->function)) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionGenerator, getThis)
{
    const Frame *frame = live_frame(vm, self);
    return frame && frame_this(frame) ? value_object(object_dup(frame_this(frame))) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionGenerator, getFunction)
{
    const Frame *frame = generator_frame(self->held.object);
    Function *function = generator_function(self->held.object);
    Object *closure = frame ? frame_closure(frame) : NULL;
    Reflector reflector = reflect_function(function, closure ? value_object(closure) : VALUE_UNINIT);

    return reflector_new(vm, reflector.subject == SUBJECT_METHOD ? REFLECTION_Method : REFLECTION_Function, &reflector);
}

REFLECTOR_METHOD(ReflectionGenerator, getExecutingGenerator)
{
    return live_frame(vm, self) ? value_object(object_dup(generator_innermost(vm, self->held.object))) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionGenerator, getTrace)
{
    return live_frame(vm, self) ? value_array(generator_backtrace(vm, self->held.object, (uint32_t)args[0].integer))
                                : VALUE_NULL;
}
