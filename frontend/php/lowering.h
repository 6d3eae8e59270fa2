/* frontend/php/lowering.h: the state that the lower_*.c files share while they turn a syntax tree into a unit.
 *
 * Invariant: an error is recorded and lowering goes on, so every function must be safe on a tree that PHP would refuse.
 * Only the first error counts, and the code that was built is then thrown away.
 *
 * Lines follow PHP's rule: an instruction has the line of the node that was entered last, which for an operator is its
 * last operand, except where PHP says otherwise.
 */
#pragma once

#include "bytecode/attribute_target.h"
#include "frontend/php/ast.h"
#include "frontend/php/compile.h"
#include "repr/builder.h"
#include "value/folder.h"

enum {
    IMPORT_TYPE_COUNT = IMPORT_CONSTANT + 1
};

/* One file. */
typedef struct Compilation {
    Unit *unit;
    Arena *scratch; /* holds the tree, and all else that dies with the compilation */
    const PhpOptions *options;
    Diagnostic *error;
    const Ast *root;
    Slice source;
    VEC(size_t) line_starts; /* of `source`; filled in on first use */
    Folder folder;
    uint32_t muted;    /* above zero while code is lowered a second time, which must not warn again */
    bool throws_error; /* the error is a CompileError, which may be caught */
    bool strict_types;
    int64_t ticks; /* as declare(ticks) has set it, or 0 */

    Slice namespace;
    bool in_namespace, has_braced_namespaces;
    NameMap imports[IMPORT_TYPE_COUNT];  /* of String: the full name, by alias */
    NameMap declared[IMPORT_TYPE_COUNT]; /* the full names that this file declares */
    NameMap hoisted_functions;           /* of Func */
    NameMap hoisted_classes;
    NameMap constant_closures; /* of Func, by the address of the node: one may be lowered twice */
} Compilation;

typedef struct ClassScope {
    ClassInfo *info;
    uint32_t index;
    NameMap methods, properties;
    NameMap constants; /* of Value: the literal that may stand for the constant, or KIND_UNINIT */
} ClassScope;

/* What names such as `self` and __FUNCTION__ mean. */
typedef struct Scope {
    ClassScope *class;    /* or NULL */
    const Func *function; /* the function, method, hook or closure that the source is in, or NULL */
    Slice property;       /* in a property's hook or default value */
    Slice hook;
    bool is_known;    /* the class at run time is `class`: not so in closures, traits and files */
    bool is_constant; /* in a constant expression, where a `self` or `parent` that means nothing fails at run time */
    bool keeps_class_names; /* in a parameter's default, where reflection shows self::X and not its value */
} Scope;

typedef enum RegionKind {
    REGION_LOOP,
    REGION_SWITCH,
    REGION_GUARDED, /* the try and catch blocks of a statement that has `finally` */
    REGION_FINALLY
} RegionKind;

/* A statement that has work to do when a jump leaves it. */
typedef struct Region {
    RegionKind kind;
    struct Region *parent;
    uint32_t depth;
    uint32_t outer_node; /* the exception node around the statement */
    uint32_t break_label, continue_label;
    uint32_t iterator;  /* to free, or NO_INDEX */
    uint32_t temporary; /* to unset, or NO_INDEX */
    struct Finally *finally;
} Region;

/* One function. The members of a class are declared through one that has no function. */
typedef struct Lowering {
    Compilation *file;
    Arena *arena; /* the unit's */
    Scope scope;
    Func *func;
    Builder code;
    NameMap locals; /* of uint32_t */
    NameMap statics;
    IndexList free_temporaries;
    uint32_t live_iterators;
    bool ends_with_tick;
    bool has_checkpoint;
    bool is_in_constant;          /* in any constant expression, even one that is not an initializer */
    bool response_header_settled; /* $http_response_header has been assigned or warned about */

    Region *region;
    NameMap labels; /* of JumpSite */
    VEC(struct JumpSite *) gotos;
    VEC(struct Finally *) finallies;
} Lowering;

/* lowering.c: messages */

/* These report at the current line. */
void refuse(Lowering *lower, const char *format, ...) PRINTF_LIKE(2, 3) COLD;
void warn(Lowering *lower, ErrorLevel level, const char *format, ...) PRINTF_LIKE(3, 4) COLD;

static inline bool has_failed(const Lowering *lower)
{
    return lower->file->error->message;
}

static inline bool is_system(const Lowering *lower)
{
    return lower->file->options->is_system;
}

static inline String *intern(Lowering *lower, Slice text)
{
    return unit_string(lower->file->unit, text);
}

/* NULL for an absent text. */
static inline String *intern_optional(Lowering *lower, Slice text)
{
    return text.length ? intern(lower, text) : NULL;
}

String *intern_format(Lowering *lower, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether `text` is one of the words in `words`, each of which has a space after it. Case does not matter. */
bool is_one_of(Slice text, const char *words);

/* lowering.c: positions */

static inline void move_to_line(Lowering *lower, uint32_t line)
{
    if (line != lower->code.range.line)
        lower->code.range = (SourceRange){line, 1, line, 1};
}

/* Enters a node. */
static inline void locate(Lowering *lower, const Ast *node)
{
    lower->code.range = node->range;
    move_to_line(lower, node->line);
}

/* Comes back to a node after its children, and keeps their line. */
static inline void relocate(Lowering *lower, const Ast *node)
{
    if (node->range.line == lower->code.range.line)
        lower->code.range = node->range;
}

/* lowering.c: functions, locals and instructions */

Lowering begin_function(Compilation *file, Func *func, Scope scope);
uint32_t named_local(Lowering *lower, Slice name);

/* A temporary holds nothing counted when it is taken and when it is given back. */
uint32_t take_temporary(Lowering *lower);
void give_back_temporary(Lowering *lower, uint32_t local);

/* Opens an exception node whose funclet unsets the temporaries. */
void guard_temporaries(Lowering *lower, const uint32_t *locals, uint32_t count);

/* Pops `count` cells into new temporaries, deepest first in `locals`, and guards them until they are released. */
void hold_temporaries(Lowering *lower, uint32_t *locals, uint32_t count);
void release_temporaries(Lowering *lower, const uint32_t *locals, uint32_t count);

Operand literal(Lowering *lower, Value value);
Operand text_literal(Lowering *lower, Slice text);
OperandList *operand_list(Lowering *lower, const Operand *operands, uint32_t count);
Operand *scratch_operands(Lowering *lower, uint32_t count);

static inline bool is_on_stack(Operand operand)
{
    return operand_kind(operand) == OPERAND_STACK;
}

static inline Instruction *emit(Lowering *lower, Opcode op)
{
    lower->ends_with_tick = false;
    return builder_append(&lower->code, op);
}

/* Those that return an operand return the stack, for the opcodes that push. */
Operand emit_unary(Lowering *lower, Opcode op, Operand operand);
Operand emit_binary(Lowering *lower, Opcode op, Operand left, Operand right);
Operand emit_indexed(Lowering *lower, Opcode op, uint32_t index, Operand operand);
Operand emit_list(Lowering *lower, Opcode op, const Operand *operands, uint32_t count);
void emit_index(Lowering *lower, Opcode op, uint32_t index);
void emit_branch(Lowering *lower, Operand condition, bool when, uint32_t label);

/* Puts the operand on the stack, or takes it off, if it is not so already. */
Operand emit_push(Lowering *lower, Operand operand);
void emit_discard(Lowering *lower, Operand operand);

/* lower_name.c */

/* A function or constant, and the global one to try if that does not exist. */
typedef struct ResolvedName {
    String *name, *fallback;
} ResolvedName;

ResolvedName resolve_name(Lowering *lower, const Ast *name, AstImportType type);

/* OPERAND_SELF, OPERAND_PARENT or OPERAND_STATIC, or else OPERAND_LITERAL. */
OperandKind class_keyword(Slice name);
OperandKind class_keyword_of(const Ast *name);
void check_class_keyword(Lowering *lower, OperandKind keyword);
String *resolve_class_name(Lowering *lower, const Ast *name);

/* For a name that must not be one of those keywords. `role` is such as "interface name". */
String *resolve_declared_class(Lowering *lower, const Ast *name, const char *role);

/* What `self` or `parent` is known to stand for, or NULL. */
String *known_class_name(const Lowering *lower, OperandKind keyword);

/* `role` is such as "a class name". */
void check_class_name(Lowering *lower, Slice name, const char *role);

/* Notes a declaration in the current namespace, checks it against the imports, and returns its full name. */
String *declare_name(Lowering *lower, Slice name, AstImportType type);
void lower_use(Lowering *lower, const Ast *node);
void reset_imports(Compilation *file);

/* lower_fold.c */

/* Gives the static value of an expression that is constant, raises nothing and depends on no setting. */
bool fold(Lowering *lower, Ast *node, Value *value);

/* For an IMM_KEYS: the keys that come before the first one that is repeated. */
Array *distinct_keys(Lowering *lower, const Key *keys, uint32_t count);
Operand empty_array_literal(Lowering *lower);

/* For an operator that evaluates both of its sides. */
Operator binary_operator(AstBinaryOperator op);

/* lower_expression.c, lower_operator.c and lower_array.c */

/* Evaluates an expression as far as PHP does before the instruction that uses it: a variable is left to be read. */
Operand lower_operand(Lowering *lower, Ast *node);
void lower_push(Lowering *lower, Ast *node);
void lower_effect(Lowering *lower, Ast *node);

/* Whether lower_operand would emit nothing. */
bool is_immediate(Lowering *lower, Ast *node);

/* Branches if the expression's truth is `when`, and otherwise goes on. */
void lower_branch(Lowering *lower, Ast *node, bool when, uint32_t label);

Operand lower_truth(Lowering *lower, Ast *node);
Operand lower_binary(Lowering *lower, Ast *node);
Operand lower_ternary(Lowering *lower, Ast *node);
Operand lower_interpolation(Lowering *lower, Ast *node);
Operand lower_array(Lowering *lower, Ast *node);

/* For an IMM_CLASS: `node` is a name or an expression. */
Operand lower_class_operand(Lowering *lower, Ast *node);

/* The same, but a class that an expression gives is looked up now, as more is evaluated before it is used. */
Operand lower_resolved_class(Lowering *lower, Ast *node);

/* lower_path.c */

typedef enum PathMode {
    PATH_READ,
    PATH_QUIET,
    PATH_ARGUMENT,
    /* The rest certainly write. */
    PATH_WRITE,
    PATH_UNSET,
    PATH_TWICE /* it is read quietly and then written, so its cells must be plain values */
} PathMode;

/* The name of a variable that is written out, even as ${'name'}. */
bool variable_name(const Ast *node, Slice *name);
bool is_variable_named(const Ast *node, Slice name);
bool is_superglobal(Slice name);

/* Whether it is a variable that has a slot in the frame. */
bool is_local(const Ast *node);
uint32_t local_of(Lowering *lower, const Ast *node, PathMode mode);

/* A variable, element or property. */
bool is_variable(const Ast *node);
bool is_call(const Ast *node);
bool is_pipe(const Ast *node);

/* Whether a "?->" in the chain can skip it. */
bool is_short_circuited(const Ast *node);
void check_writable(Lowering *lower, const Ast *node);

/* Whether PHP lets a write go through the result of an expression that is not a variable. */
bool gives_writable_result(const Ast *node);

/* Whether the chain begins with an element of a call's result, as in `f()[0]->name`. */
bool starts_at_call_element(const Ast *node);

/* Evaluates the base and keys of a variable, element or property. A "?->" branches to `*null_exit`, which starts as
 * NO_INDEX and is made on first use, with null on the stack. */
Path *lower_path(Lowering *lower, Ast *node, PathMode mode, uint32_t *null_exit);

/* For a chain that has no "?->". */
Path *lower_plain_path(Lowering *lower, Ast *node, PathMode mode);
Path *bare_path(Lowering *lower, Operand base);
Instruction *emit_path(Lowering *lower, Opcode op, Path *path);

/* Evaluates any expression as the left part of a chain. */
Operand lower_link(Lowering *lower, Ast *node, PathMode mode, uint32_t *null_exit);

/* Pushes the operand, and branches to the chain's exit if it is null. */
Operand skip_chain_if_null(Lowering *lower, Operand operand, uint32_t *null_exit);
void end_chain(Lowering *lower, uint32_t null_exit);

/* Evaluates a whole chain, or any other expression. */
Operand lower_chain(Lowering *lower, Ast *node, PathMode mode);

/* `op` is OP_Isset or OP_Empty. */
Operand lower_presence(Lowering *lower, Ast *node, Opcode op);

/* Pushes a reference to a variable, or what a call returns. Any other expression gives its value. */
Operand lower_reference(Lowering *lower, Ast *node);

/* Pushes a reference to the temporary, and unsets that. */
Operand box_temporary(Lowering *lower, uint32_t local);

/* lower_assign.c */

Operand lower_assignment(Lowering *lower, Ast *node, bool is_used);
Operand lower_reference_assignment(Lowering *lower, Ast *node);
Operand lower_compound_assignment(Lowering *lower, Ast *node);
Operand lower_increment(Lowering *lower, Ast *target, IncDec kind);
void lower_unset(Lowering *lower, Ast *node);

/* Binds the path to the reference on the stack, and leaves nothing. */
void emit_bind(Lowering *lower, Path *path);

/* Whether a chain starts at a variable or a call, and has no "?->". */
bool can_be_written(const Ast *node);

/* Whether a destructuring pattern takes a reference at any depth. */
bool pattern_has_references(const Ast *pattern);

/* Pushes the source of the assignment: a reference to it, if the pattern has references. */
void lower_destructured_source(Lowering *lower, Ast *pattern, Ast *source);

/* Assigns or binds a target, which may be a pattern, to a value that was computed first. */
void assign_computed(Lowering *lower, Ast *target, Operand value, bool by_reference);

/* lower_call.c */

/* Any call or `new`. `flags` are CallFlags. */
Operand lower_call(Lowering *lower, Ast *node, uint32_t flags, uint32_t *null_exit);
Operand lower_whole_call(Lowering *lower, Ast *node, uint32_t flags);
Operand lower_pipe(Lowering *lower, Ast *node, Operand argument, uint32_t flags);
Operand lower_shell(Lowering *lower, Ast *node);

/* Throws an Error when it is reached. */
void emit_error(Lowering *lower, const String *message);

/* Ends a statement under declare(ticks). */
void emit_tick(Lowering *lower);

/* Whether PHP compiles the call to an operator, whose result cannot be written to. */
bool is_operator_call(Lowering *lower, const Ast *node);

/* lower_statement.c, lower_loop.c, lower_selection.c and lower_jump.c */

void lower_file(Lowering *lower, Ast *root);
void lower_statement(Lowering *lower, Ast *node);

/* The body of a function, which may be an initializer (see PhpOptions). */
void lower_function_block(Lowering *lower, Ast *block);
void lower_while(Lowering *lower, Ast *node);
void lower_do_while(Lowering *lower, Ast *node);
void lower_for(Lowering *lower, Ast *node);
void lower_foreach(Lowering *lower, Ast *node);
void emit_iterator_free(Builder *code, uint32_t iterator);
void lower_switch(Lowering *lower, Ast *node);
Operand lower_match(Lowering *lower, Ast *node);

/* A loop or switch gets new labels for `break` and `continue`. */
Region *enter_region(Lowering *lower, RegionKind kind);
void leave_region(Lowering *lower);
void lower_break(Lowering *lower, Ast *node);
void lower_goto(Lowering *lower, const Ast *node);
void lower_label(Lowering *lower, const Ast *node);
void lower_try(Lowering *lower, Ast *node);

/* `node` is the value, or NULL. */
void lower_return(Lowering *lower, Ast *node);
void emit_return(Lowering *lower, Operand value);

/* Completes the jumps that needed the whole body to be known. */
void finish_jumps(Lowering *lower);

/* lower_function.c and lower_parameter.c */

void lower_function_declaration(Lowering *lower, Ast *node, bool is_top_level);
Operand lower_closure(Lowering *lower, Ast *node);
String *closure_name(Lowering *lower, const Ast *node);

/* Adds a function for a declaration of any kind, and lowers its attributes. `lower` is the code around it. */
Lowering open_function(Lowering *lower, const Ast *node, String *name, uint32_t modifiers);
void lower_signature(Lowering *lower, const Ast *node);
void lower_body(Lowering *lower, Ast *node);

/* As messages show it: "f" or "A::f". */
const char *qualified_function_name(Lowering *lower);

/* "function" or "method". */
const char *function_noun(const Lowering *lower);

ParamInfo *add_parameter(Lowering *lower, Slice name);
void lower_parameters(Lowering *lower, AstList parameters);
void assign_promoted_properties(Lowering *lower);

/* Static variables and captures share their names. False if this one is taken. */
bool claim_static_name(Lowering *lower, Slice name);

/* lower_class.c, lower_method.c and lower_property.c */

/* Returns the index of the class. */
uint32_t lower_class(Lowering *lower, Ast *node, bool is_top_level);

/* From AstModifiers, and public unless they say otherwise. */
uint32_t member_modifiers(uint32_t written);
void lower_method(Lowering *lower, Ast *node);
void lower_properties(Lowering *lower, const Ast *group);
void lower_promoted_property(Lowering *lower, const Ast *node, const Constraint *constraint);

/* lower_type.c */

/* `adds_null` is for a parameter whose default is null. */
Constraint lower_type(Lowering *lower, const Ast *node, bool adds_null);
Constraint simple_constraint(Lowering *lower, KindMask kinds, uint32_t flags);
String *nullable_spelling(Lowering *lower, Constraint type);

/* Whether a literal may be the default for a type. An int becomes a float if it has to. */
bool constraint_admits_default(const Constraint *constraint, Value *value);
const char *literal_type_name(Value value);

/* lower_constant.c */

/* `allows_objects` admits `new` and casts to object. */
Initializer lower_initializer(Lowering *lower, Ast *node, bool allows_objects);

/* As reflection shows a constant expression. The second gives NULL for an initializer that is a literal. */
String *expression_text(Lowering *lower, Ast *node);
String *initializer_text(Lowering *lower, Ast *node, const Initializer *initializer);
void lower_constants(Lowering *lower, const Ast *group);

/* lower_attribute.c and lower_system.c */

/* A promoted parameter is lowered once for each of its two targets, with the other one as `twin`; else that is 0. */
AttributeList lower_attributes(Lowering *lower, AstList nodes, AttributeTarget target, AttributeTarget twin);

/* Whether the builtin attribute is there, and is not exempt from checks by #[\DelayedTargetValidation]. */
bool has_checked_attribute(const AttributeList *attributes, const char *name);

/* The attributes that steer the compilation of the system library. Elsewhere these do nothing. */
bool is_steering_attribute(const Lowering *lower, const Ast *attribute);
uint32_t steered_modifiers(const Lowering *lower, AstList attributes);
void steer_function(Lowering *lower, AstList attributes, FuncInfo *info);
void steer_parameter(const Lowering *lower, AstList attributes, ParamInfo *param);
void steer_class(const Lowering *lower, AstList attributes, ClassInfo *class);

/* The node's text exactly as it is written. */
Slice written_text(Lowering *lower, const Ast *node);
