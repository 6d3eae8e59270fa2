/* runtime/lib/reflection/fiber.c: ReflectionFiber. */
#include "runtime/vm/fiber.h"

#include "runtime/lib/reflection/reflector.h"

/* NULL after throwing. */
static Frame *live_frame(Vm *vm, const Reflector *self)
{
    Frame *frame = fiber_frame(vm, self->held.object);

    if (!frame)
        throw_error(vm->cx, "Error",
                    "Cannot fetch information from a fiber that has not been started or is terminated");
    return frame;
}

NATIVE_METHOD(ReflectionFiber, __construct)
{
    return reflector_assign(vm, native_this(args), &(Reflector){.subject = SUBJECT_OTHER, .held = args[0]});
}

REFLECTOR_METHOD(ReflectionFiber, getFiber)
{
    return value_dup(self->held);
}

REFLECTOR_METHOD(ReflectionFiber, getExecutingFile)
{
    const Frame *frame = frame_find_user(live_frame(vm, self));
    return frame ? text_or_false(function_file(frame->function)) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionFiber, getExecutingLine)
{
    const Frame *frame = frame_find_user(live_frame(vm, self));
    return frame ? value_int(frame_line(frame)) : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionFiber, getTrace)
{
    return live_frame(vm, self) ? value_array(fiber_backtrace(vm, self->held.object, (uint32_t)args[0].integer))
                                : VALUE_NULL;
}

REFLECTOR_METHOD(ReflectionFiber, getCallable)
{
    Value callback = fiber_callback_peek(self->held.object);

    if (callback.tag == KIND_UNINIT)
        return throw_error(vm->cx, "Error", "Cannot fetch the callable from a fiber that has terminated");
    return value_dup(callback);
}
