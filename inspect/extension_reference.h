/* inspect/extension_reference.h: docs/extensions.md, made from the system library's declarations. */
#pragma once

#include "base/buffer.h"
#include "base/diagnostic.h"

bool write_extension_reference(Buffer *out, Diagnostic *error);
