/* runtime/vm/c_stack.h: how much of a C stack lies below its floor. */
#pragma once

/* It is for what runs between two checks, and for throwing. Unoptimized, the interpreter's frame alone takes 130 KB. */
#ifdef __OPTIMIZE__
#define C_STACK_RESERVE ((size_t)192 << 10)
#else
#define C_STACK_RESERVE ((size_t)768 << 10)
#endif
