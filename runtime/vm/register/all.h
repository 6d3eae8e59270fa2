/* runtime/vm/register/all.h: every operation of runtime/vm/register/ops.def. */
#pragma once

#include "runtime/vm/register/op_arithmetic.h"
#include "runtime/vm/register/op_builtins.h"
#include "runtime/vm/register/op_calls.h"
#include "runtime/vm/register/op_entry.h"
#include "runtime/vm/register/op_strings.h"
#include "runtime/vm/register/op_values.h"
