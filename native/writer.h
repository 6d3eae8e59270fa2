/* native/writer.h: what the files that write one function's C share. runtime/vm/compiled/operations.h has the macros.
 */
#pragma once

#include "native/flow.h"
#include "native/generate.h"

/* Code at the end of the function that saves these cells, and then exits. */
typedef struct SavingExit {
    CellSet cells;
    Facts facts;
} SavingExit;

typedef struct Writer {
    Buffer *out;
    const Generation *generation;
    const Specimen *specimen;
    const FlowPoint *points;
    CellSet viewed; /* the locals that have a ListView wherever they are known to hold an array */
    Arena arena;
    VEC(SavingExit) exits;
    uint32_t file, line;
    uint32_t index; /* of the Op being written */
    OpPlan plan;
    SavingPlan saving;
} Writer;

#define SAY(w, ...) buffer_format((w)->out, __VA_ARGS__)

/* write_cells.c: the C variables of unboxed cells, and the ways out of an Op, which have to save them. */

char variable_letter(KindMask kinds);
const char *payload_member(KindMask kinds);

void declare_variables(Writer *w);
bool has_view(const Writer *w, int32_t offset, KindMask kinds);

/* Whether the current Op has one of its input `b`. */
bool op_has_view(const Writer *w);
void load_variable(const Writer *w, int32_t offset, KindMask kinds);
void load_variables(const Writer *w, const Facts *facts);
void save_cells(const Writer *w, const CellSet *cells, const Facts *facts);

/* The interpreter does the Op; unwinds from it; or does it where the slow path is not compiled. */
void write_exit(Writer *w);
void exit_unless(Writer *w, const char *has_not_thrown);
void write_slow_path(Writer *w);

/* Goes on at an Op, once the current one is done. */
void write_jump(const Writer *w, uint32_t target);

/* Ends the function. */
void write_saving_exits(const Writer *w);

/* write_inputs.c: the current Op's guards, and the constant `op` that its operation takes. */

void write_guards(Writer *w);
void write_fields(const Writer *w);
