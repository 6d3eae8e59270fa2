/* runtime/vm/stitch/holes.h: how a stencil reaches what runtime/vm/register/machine.h gives the interpreter in memory.
 *
 * A hole is the address of a symbol that does not exist. Each of these is written where it is used, rather than kept in
 * a variable, so that a path which does not need it pays nothing.
 */
#pragma once

#include "runtime/vm/register/op.h"

#ifdef __clang__
/* It has no global register variables, and only ever checks this file. */
extern Frame *frame_register;
extern Vm *vm_register;
extern Value *place_register;
#else
register Frame *frame_register __asm__("rbx");
register Vm *vm_register __asm__("r14");
register Value *place_register __asm__("r15");
#endif

/* Being weak, they may be zero or equal. Being one byte long, they are addressed in 32 bits. */
extern __attribute__((weak)) char hole_a[1], hole_b[1], hole_c[1], hole_d[1], hole_tag_b[1], hole_tag_c[1],
    hole_tag_d[1];

#define WIDE_HOLE(name, qualifier)                                                                                     \
    ({                                                                                                                 \
        Datum filled;                                                                                                  \
        __asm__ qualifier("movabsq $hole_" #name ", %0" : "=r"(filled.integer));                                       \
        filled;                                                                                                        \
    })

#define FRAME(m) ((void)(m), frame_register)
#define VM(m) ((void)(m), vm_register)
#define PLACE(m) place_register
#define AT(fields) ((void)(fields), (Op *)WIDE_HOLE(op, volatile).place)
#define DATUM_X(op) ((void)(op), WIDE_HOLE(x, ))
#define DATUM_Y(op) ((void)(op), WIDE_HOLE(y, ))
