#include "runtime/startup/fallbacks.h"

#include "runtime/loader/declarations.h"

Fallbacks *vm_fallbacks(Vm *vm)
{
    static const Module module = {.size = sizeof(Fallbacks), .is_at_rest = module_always_rests};
    return vm_module(vm, &module);
}

void fallbacks_note(Vm *vm, const Frame *frame)
{
    frame->function->keeps_code = true;
    if (!vm->options.evaluation || frame->function->is_builtin)
        return;

    Fallbacks *fallbacks = vm_fallbacks(vm);
    VEC_PUSH(&vm->arena, *fallbacks,
             (Fallback){frame_instruction(frame)->imm[0].string, frame->function,
                        (uint32_t)(frame_step(frame) - frame->function->code->steps)});
}

static void settle(Vm *vm, const Fallback *fallback)
{
    const Code *code = fallback->function->code ?: function_load_code(vm, fallback->function);

    if (fallback->step >= code->body->code.count)
        return;

    Step *step = &code->steps[fallback->step];
    const Instruction *instruction = step_instruction(code, step);
    if (instruction->op == OP_PushFunction && instruction->imm[1].string && !step->site->function)
        step->site->function = function_find(vm, string_slice(instruction->imm[1].string), false);
    else if (instruction->op == OP_Constant && instruction->imm[1].string && !step->constant)
        step->constant = constant_find(vm, instruction->imm[1].string);
}

void fallbacks_settle(Vm *vm, const String *name)
{
    if (!memchr(name->data, '\\', name->length))
        return;

    const Fallbacks *fallbacks = vm_fallbacks(vm);
    VEC_EACH (fallback, *fallbacks) {
        if (slice_equal_folded(string_slice(fallback->missing), string_slice(name)))
            settle(vm, fallback);
    }
}
