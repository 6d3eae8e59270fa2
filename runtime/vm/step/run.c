#include "runtime/vm/step/run.h"

#include "runtime/loader/unit.h"
#include "runtime/vm/arguments.h"
#include "runtime/vm/compiled/install.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/enter.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/generator.h"
#include "runtime/vm/lower/lower.h"
#include "runtime/vm/type_checks.h"
#include "runtime/vm/variables.h"

void step_note_unbound(Execution *run)
{
    run->frame->function->code->patience--;
}

static Value step_set_local(Execution *run, bool holds_nothing)
{
    Value value = operand_take(run, run->imm[1].operand);
    Value *local = frame_local(run->frame, run->imm[0].index);

    if (holds_nothing)
        value_store(local, value);
    else
        place_assign_take(run->vm, local, value);
    return VALUE_NULL;
}

static Value step_call(Execution *run)
{
    Frame *callee =
        step_prepare_call(run->vm, run->frame, run->step, call_frame_flags(run->frame->function->code, run->step));
    return callee ? frame_run(run->vm, callee) : VALUE_NULL;
}

static Value step_check_parameter(Execution *run)
{
    uint32_t position = run->imm[0].index;
    const ParamInfo *param = function_param_at(run->frame->function->info, position);

    if (param)
        argument_check(run->vm, run->frame, param, position, frame_local(run->frame, position));
    return VALUE_NULL;
}

static Value step_silence(Execution *run, bool begins)
{
    Value *saved = frame_local(run->frame, run->imm[0].index);

    if (begins)
        value_replace_take(run->vm->cx, saved, value_int(silence_begin(run->vm)));
    else if (saved->tag == KIND_INT)
        silence_end(run->vm, (int)saved->integer);
    return VALUE_NULL;
}

static Value step_include(Execution *run)
{
    Value operand = operand_take(run, run->imm[1].operand);
    Value result = vm_threw(run->vm) ? VALUE_NULL : unit_include(run->vm, run->frame, run->imm[0].index, operand);

    value_release(run->vm->cx, operand);
    return result;
}

static Value step_resolve_class(Execution *run)
{
    Class *class = operand_class(run, run->imm[0].operand);
    return class ? value_class(class) : VALUE_NULL;
}

/* Every instruction that stays in its frame and begins no call. */
ALWAYS_INLINE Value execute(Execution *run, Opcode op)
{
    Vm *vm = run->vm;
    Operator kind;

    switch (op) {
    case OP_Nop:
    case OP_Pop: return VALUE_NULL;
    case OP_Push: return operand_take(run, run->imm[0].operand);
    case OP_Dup: return value_dup(value_load(step_input(run)));
    case OP_SetLocal:
    case OP_InitLocal: return step_set_local(run, op == OP_InitLocal);
    case OP_UnsetLocal:
        value_replace_take(vm->cx, frame_local(run->frame, run->imm[0].index), VALUE_UNINIT);
        return VALUE_NULL;
    case OP_Not:
    case OP_BitNot:
    case OP_IsKind:
    case OP_Clone:
    case OP_Echo: return step_unary(run, op);
    case OP_Cast: return step_cast(run);
    case OP_Join: return step_join(run);
    case OP_InstanceOf: return step_instance_of(run);
    case OP_NewList: return step_new_list(run);
    case OP_NewRecord: return step_new_record(run);
    case OP_AddElement:
    case OP_AppendElement: return step_add_element(run, op == OP_AddElement);
    case OP_Spread: return step_spread(run);
    case OP_ListGet:
    case OP_ListBox: return step_destructure(run, op == OP_ListBox);
    case OP_Globals: return value_array(variables_to_array(vm, &vm->globals));
    case OP_Get: return path_get(run, run->imm[0].path);
    case OP_GetQuiet: return path_get_quietly(run, run->imm[0].path);
    case OP_Isset: return step_isset(run);
    case OP_Empty: return step_empty(run);
    case OP_Set: return step_set(run);
    case OP_SetOp: return step_set_op(run);
    case OP_IncDec: return step_inc_dec(run);
    case OP_Unset: return step_unset(run);
    case OP_Box: return path_box(run, run->imm[0].path);
    case OP_Bind: return step_bind(run);
    case OP_Jump:
    case OP_JumpNoPoll:
    case OP_JumpIf:
    case OP_JumpUnless:
    case OP_JumpIfNull:
    case OP_JumpUnlessNull:
    case OP_JumpNoAsserts: return step_branch(run, op);
    case OP_GuardFunction:
    case OP_GuardClass: return step_guard(run);
    case OP_SwitchInt: return step_switch(run, KIND_INT);
    case OP_SwitchString: return step_switch(run, KIND_STRING);
    case OP_Throw:
    case OP_Unwind: return step_throw(run);
    case OP_MatchError: return step_match_error(run);
    case OP_ChainPrevious: return step_chain_previous(run);
    case OP_BeginSilence:
    case OP_EndSilence: return step_silence(run, op == OP_BeginSilence);
    case OP_IterInit:
    case OP_IterInitRef: return step_iter_init(run, op == OP_IterInitRef);
    case OP_IterNext: return step_iter_next(run);
    case OP_IterFree: return step_iter_free(run);
    case OP_Pass: return step_pass(run);
    case OP_PassPath: return step_pass_path(run);
    case OP_PassResult: return step_pass_result(run);
    case OP_PassSpread: return step_pass_spread(run);
    case OP_Call: return step_call(run);
    case OP_MakeCallable: return step_make_callable(run);
    case OP_CheckParameter: return step_check_parameter(run);
    case OP_CheckReturn: return_check(vm, run->frame, step_input(run)); return step_input_take(run);
    case OP_MissingReturn: return_check(vm, run->frame, NULL); return VALUE_NULL;
    case OP_Closure: return step_closure(run);
    case OP_JumpIfStatic:
    case OP_InitStatic:
    case OP_BindStatic: return step_static(run, op);
    case OP_Constant: return step_constant(run);
    case OP_ClassConstant: return step_class_constant(run);
    case OP_ClassName: return step_class_name(run);
    case OP_ResolveClass: return step_resolve_class(run);
    case OP_AnonymousClass:
    case OP_DefineClass:
    case OP_DefineFunction:
    case OP_DefineConstant: return step_declare(run, op);
    case OP_Include: return step_include(run);
    case OP_Checkpoint:
        if (vm->options.evaluation)
            vm->options.evaluation->checkpoint(vm);
        return VALUE_NULL;
    case OP_Construct: return step_construct(run);
    default: return op_operator(op, &kind) ? step_binary(run, kind) : step_assert(run, op);
    }
}

static void unset_moved_local(void *context, Operand *operand, UNUSED ImmediateKind role)
{
    Execution *run = context;
    if (operand_kind(*operand) == OPERAND_MOVE)
        value_replace_take(run->vm->cx, frame_local(run->frame, operand_local(*operand)), VALUE_UNINIT);
}

ALWAYS_INLINE void release_inputs(Execution *run, const Instruction *instruction, Value *first)
{
    for (Value *cell = first; cell < run->top; cell++)
        value_release(run->vm->cx, value_load(cell));
    if (UNLIKELY(run->step->has_moves))
        instruction_visit_operands(instruction, unset_moved_local, run);
}

static void run_push(Execution *run, const Instruction *instruction)
{
    Callable callee = {0};
    Value object = step_push(run, instruction->op, &callee);

    release_inputs(run, instruction, step_input(run));
    if (vm_threw(run->vm)) {
        callable_release(run->vm, &callee);
        value_release(run->vm->cx, object);
        return;
    }
    if (instruction_pushes(instruction))
        value_store(step_input(run), object);
    step_begin_call(run, &callee);
}

ALWAYS_INLINE void run_in_frame(Execution *run, const Instruction *instruction)
{
    const OpInfo *info = &op_info[instruction->op];
    Value result = execute(run, instruction->op);
    /* An instruction that pushes two cells leaves its input as the first. */
    Value *output = step_input(run) + (info->push_count == 2);

    if (!(info->flags & OP_ENDS_CALL))
        release_inputs(run, instruction, output);
    if (!info->push_count)
        return;
    value_store(output, result);
    for (Value *cell = step_input(run); vm_threw(run->vm) && cell <= output; cell++)
        value_release(run->vm->cx, value_load(cell));
}

/* `verb` is "returned" or "yielded". */
static void expect_reference(const Execution *run, Value value, const char *verb)
{
    const FuncInfo *info = run->frame->function->info;

    if (value.tag != TAG_REF && (info->flags & FUNC_RETURNS_REF) && !(info->returns.flags & CONSTRAINT_VOID))
        diagnose(run->vm->cx, E_NOTICE, "Only variable references should be %s by reference", verb);
}

/* KIND_UNINIT if it threw before leaving the frame. */
static Value run_return(Execution *run)
{
    if (!(run->frame->flags & FRAME_GENERATOR))
        expect_reference(run, *step_input(run), "returned");

    Value result = step_input_take(run);
    if (vm_threw(run->vm)) {
        value_release(run->vm->cx, result);
        return VALUE_UNINIT;
    }
    if (!(run->frame->flags & FRAME_KEEPS_REF))
        result = value_unbox_take(run->vm->cx, result);
    else if (result.tag != TAG_REF && (run->frame->function->info->flags & FUNC_RETURNS_REF))
        result = value_ref(ref_new_take(run->vm->cx, result));
    frame_leave(run->vm, run->frame);
    return result;
}

/* The three yields. True if the frame has been suspended; otherwise its result is in place, or it threw. */
static bool run_yield(Execution *run, const Instruction *instruction)
{
    Value key = instruction->op == OP_YieldPair ? operand_take(run, run->imm[0].operand) : VALUE_UNINIT;
    Value value = last_operand_take_ref(run, run->imm[instruction->op == OP_YieldPair].operand);

    release_inputs(run, instruction, step_input(run));
    if (instruction->op == OP_YieldFrom)
        return generator_delegate_take(run->vm, run->frame, run->step, value);
    if (value.tag != KIND_NULL || operand_kind(run->imm[instruction->op == OP_YieldPair].operand) != OPERAND_LITERAL)
        expect_reference(run, value, "yielded");
    return generator_yield_take(run->vm, run->frame, key, value);
}

static const Op *run_until_op(Vm *vm, Frame *frame, uint32_t index, Value *result, bool stays_compiled)
{
    Code *code = frame->function->code;
    const Op *next;

    do {
        Step *step = &code->steps[index];
        const Instruction *instruction = &code->body->code.items[index];
        const OpInfo *info = &op_info[instruction->op];
        Execution run = {vm,
                         frame,
                         step,
                         instruction->imm,
                         frame_cell(frame, step->base) + info->pop_count,
                         frame_cell(frame, step->top),
                         index + 1};

        frame->position = step_position(step);
        vm->frame = frame;
        switch (instruction->op) {
        case OP_Return: *result = run_return(&run); return NULL;
        case OP_Generator: *result = generator_create(vm, frame, step); return NULL;
        case OP_Yield:
        case OP_YieldPair:
        case OP_YieldFrom:
            *result = VALUE_NULL;
            if (run_yield(&run, instruction))
                return NULL;
            break;
        default:
            if (info->flags & OP_BEGINS_CALL)
                run_push(&run, instruction);
            else
                run_in_frame(&run, instruction);
        }
        if (UNLIKELY(vm->interrupts) && run.target <= index && !info->push_count && instruction->op != OP_JumpNoPoll &&
            !vm_threw(vm))
            vm_serve_interrupts(vm);
        if (vm_threw(vm)) {
            *result = VALUE_UNINIT;
            return NULL;
        }
        code->patience -= !code->generation;
        if (UNLIKELY(code->patience < 0))
            lower_function(vm, frame->function);
        index = run.target;
        next = stays_compiled && code_is_compiled(code) ? code->candidate->hinted.starts[index] : code->steps[index].op;
    } while (!next);
    return next;
}

const Op *run_steps(Vm *vm, Frame *frame, uint32_t index, Value *result)
{
    return run_until_op(vm, frame, index, result, false);
}

const Op *run_compiled_steps(Vm *vm, Frame *frame, uint32_t index, Value *result)
{
    return run_until_op(vm, frame, index, result, true);
}
