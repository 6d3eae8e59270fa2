# One file a line, sorted, in the order of the layers (docs/architecture.md).

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include $(RUNTIME_DEPS_CFLAGS) $(CRITERION_CFLAGS) $(OWN_CPPFLAGS)
# Values are written as two words, so reading one back as a vector stalls. PHP never fuses floating point.
# The same objects serve the commands and the libraries: with hidden symbols, the linker makes their references direct.
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wmissing-prototypes -Wstrict-prototypes $(WERROR_CFLAGS) $(SANITIZER_CFLAGS) \
	-pthread -fno-strict-aliasing -fno-tree-slp-vectorize -fno-math-errno -ffp-contract=off -fPIC -fvisibility=hidden
ARFLAGS = cr

noinst_LIBRARIES = libcommon.a libcompiler.a libruntime.a libsystem.a
bin_PROGRAMS =
noinst_PROGRAMS =
BUILT_SOURCES =
CLEANFILES = $(BUILT_SOURCES)
EXTRA_DIST = CHANGELOG.md LICENSE bench docs examples scripts

# What the compiler and the runtime share.
libcommon_a_SOURCES =
libcommon_a_SOURCES += api/shared/errors.c
libcommon_a_SOURCES += api/shared/fields.c
libcommon_a_SOURCES += api/shared/values.c
libcommon_a_SOURCES += base/arena.c
libcommon_a_SOURCES += base/buffer.c
libcommon_a_SOURCES += base/diagnostic.c
libcommon_a_SOURCES += base/file.c
libcommon_a_SOURCES += base/hash.c
libcommon_a_SOURCES += base/memory.c
libcommon_a_SOURCES += base/name_map.c
libcommon_a_SOURCES += base/parallel.c
libcommon_a_SOURCES += base/quote.c
libcommon_a_SOURCES += base/reservoir.c
libcommon_a_SOURCES += base/vec.c
libcommon_a_SOURCES += bytecode/decode_body.c
libcommon_a_SOURCES += bytecode/decode_record.c
libcommon_a_SOURCES += bytecode/decoder.c
libcommon_a_SOURCES += bytecode/frame_layout.c
libcommon_a_SOURCES += bytecode/frame_state.c
libcommon_a_SOURCES += bytecode/instruction.c
libcommon_a_SOURCES += bytecode/kept_unit.c
libcommon_a_SOURCES += bytecode/literal.c
libcommon_a_SOURCES += bytecode/mapping.c
libcommon_a_SOURCES += bytecode/marks.c
libcommon_a_SOURCES += bytecode/notes.c
libcommon_a_SOURCES += bytecode/opcode.c
libcommon_a_SOURCES += bytecode/ranges.c
libcommon_a_SOURCES += bytecode/repo.c
libcommon_a_SOURCES += bytecode/repo_files.c
libcommon_a_SOURCES += bytecode/repo_literal.c
libcommon_a_SOURCES += bytecode/schema.c
libcommon_a_SOURCES += bytecode/stored_unit.c
libcommon_a_SOURCES += bytecode/verify.c
libcommon_a_SOURCES += bytecode/verify_eh.c
libcommon_a_SOURCES += bytecode/verify_flow.c
libcommon_a_SOURCES += bytecode/verify_instruction.c
libcommon_a_SOURCES += bytecode/words.c
libcommon_a_SOURCES += frontend/php/lexer_text.c
libcommon_a_SOURCES += frontend/php/token.c
libcommon_a_SOURCES += model/extensions.c
libcommon_a_SOURCES += model/ini.c
libcommon_a_SOURCES += model/link.c
libcommon_a_SOURCES += model/methods.c
libcommon_a_SOURCES += model/properties.c
libcommon_a_SOURCES += model/signature.c
libcommon_a_SOURCES += model/system.c
libcommon_a_SOURCES += model/traits.c
libcommon_a_SOURCES += model/variance.c
libcommon_a_SOURCES += value/array.c
libcommon_a_SOURCES += value/array_cursor.c
libcommon_a_SOURCES += value/array_splice.c
libcommon_a_SOURCES += value/array_write.c
libcommon_a_SOURCES += value/compare.c
libcommon_a_SOURCES += value/context.c
libcommon_a_SOURCES += value/convert.c
libcommon_a_SOURCES += value/decimal.c
libcommon_a_SOURCES += value/folder.c
libcommon_a_SOURCES += value/heap.c
libcommon_a_SOURCES += value/keys.c
libcommon_a_SOURCES += value/keys_salted.c
libcommon_a_SOURCES += value/mapped_blocks.c
libcommon_a_SOURCES += value/number_text.c
libcommon_a_SOURCES += value/operators.c
libcommon_a_SOURCES += value/static_value.c
libcommon_a_SOURCES += value/string.c
libcommon_a_SOURCES += value/string_builder.c
libcommon_a_SOURCES += value/value.c
libcommon_a_SOURCES += value/wide.c

nodist_libcommon_a_SOURCES = frontend/php/lexer.c
BUILT_SOURCES += frontend/php/lexer.c
EXTRA_DIST += frontend/php/lexer.re
frontend/php/lexer.c: frontend/php/lexer.re
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(RE2C) -W --no-generation-date -o $@ $(srcdir)/frontend/php/lexer.re

# The compiler.
libcompiler_a_SOURCES =
libcompiler_a_SOURCES += analysis/excerpt.c
libcompiler_a_SOURCES += analysis/fixed_point.c
libcompiler_a_SOURCES += analysis/flow.c
libcompiler_a_SOURCES += analysis/hierarchy.c
libcompiler_a_SOURCES += analysis/index.c
libcompiler_a_SOURCES += analysis/operators.c
libcompiler_a_SOURCES += analysis/optimize.c
libcompiler_a_SOURCES += analysis/options.c
libcompiler_a_SOURCES += analysis/passes/assert.c
libcompiler_a_SOURCES += analysis/passes/assert_all.c
libcompiler_a_SOURCES += analysis/passes/bind.c
libcompiler_a_SOURCES += analysis/passes/builtins.c
libcompiler_a_SOURCES += analysis/passes/checks.c
libcompiler_a_SOURCES += analysis/passes/cold.c
libcompiler_a_SOURCES += analysis/passes/construct.c
libcompiler_a_SOURCES += analysis/passes/dead_code.c
libcompiler_a_SOURCES += analysis/passes/fold.c
libcompiler_a_SOURCES += analysis/passes/guard.c
libcompiler_a_SOURCES += analysis/passes/inline.c
libcompiler_a_SOURCES += analysis/passes/last_use.c
libcompiler_a_SOURCES += analysis/passes/liveness.c
libcompiler_a_SOURCES += analysis/passes/locals.c
libcompiler_a_SOURCES += analysis/passes/reduce.c
libcompiler_a_SOURCES += analysis/passes/regions.c
libcompiler_a_SOURCES += analysis/passes/rewriter.c
libcompiler_a_SOURCES += analysis/passes/shake.c
libcompiler_a_SOURCES += analysis/passes/specialize.c
libcompiler_a_SOURCES += analysis/passes/splice.c
libcompiler_a_SOURCES += analysis/passes/tails.c
libcompiler_a_SOURCES += analysis/passes/thread.c
libcompiler_a_SOURCES += analysis/range.c
libcompiler_a_SOURCES += analysis/survey.c
libcompiler_a_SOURCES += analysis/type.c
libcompiler_a_SOURCES += analysis/walk.c
libcompiler_a_SOURCES += analysis/walk_branches.c
libcompiler_a_SOURCES += analysis/walk_builtins.c
libcompiler_a_SOURCES += analysis/walk_calls.c
libcompiler_a_SOURCES += analysis/walk_facts.c
libcompiler_a_SOURCES += analysis/walk_paths.c
libcompiler_a_SOURCES += base/spelling.c
libcompiler_a_SOURCES += bytecode/constraint_text.c
libcompiler_a_SOURCES += bytecode/function_flags.c
libcompiler_a_SOURCES += driver/assembly.c
libcompiler_a_SOURCES += driver/build.c
libcompiler_a_SOURCES += driver/embed.c
libcompiler_a_SOURCES += driver/gaps.c
libcompiler_a_SOURCES += driver/includes.c
libcompiler_a_SOURCES += driver/late_build.c
libcompiler_a_SOURCES += driver/needs.c
libcompiler_a_SOURCES += driver/options.c
libcompiler_a_SOURCES += driver/progress.c
libcompiler_a_SOURCES += driver/sources.c
libcompiler_a_SOURCES += driver/stats.c
libcompiler_a_SOURCES += emit/block_order.c
libcompiler_a_SOURCES += emit/emit_unit.c
libcompiler_a_SOURCES += emit/encode_body.c
libcompiler_a_SOURCES += emit/encoder.c
libcompiler_a_SOURCES += emit/file_tree.c
libcompiler_a_SOURCES += emit/graph_check.c
libcompiler_a_SOURCES += emit/layout.c
libcompiler_a_SOURCES += emit/link.c
libcompiler_a_SOURCES += emit/literals.c
libcompiler_a_SOURCES += emit/repo_file.c
libcompiler_a_SOURCES += frontend/asm/assemble.c
libcompiler_a_SOURCES += frontend/asm/defaults.c
libcompiler_a_SOURCES += frontend/asm/read_function.c
libcompiler_a_SOURCES += frontend/asm/read_instruction.c
libcompiler_a_SOURCES += frontend/asm/read_literal.c
libcompiler_a_SOURCES += frontend/asm/read_record.c
libcompiler_a_SOURCES += frontend/asm/references.c
libcompiler_a_SOURCES += frontend/asm/scanner.c
libcompiler_a_SOURCES += frontend/php/ast.c
libcompiler_a_SOURCES += frontend/php/ast_text.c
libcompiler_a_SOURCES += frontend/php/ast_text_statement.c
libcompiler_a_SOURCES += frontend/php/compile.c
libcompiler_a_SOURCES += frontend/php/lower_array.c
libcompiler_a_SOURCES += frontend/php/lower_assign.c
libcompiler_a_SOURCES += frontend/php/lower_attribute.c
libcompiler_a_SOURCES += frontend/php/lower_call.c
libcompiler_a_SOURCES += frontend/php/lower_class.c
libcompiler_a_SOURCES += frontend/php/lower_constant.c
libcompiler_a_SOURCES += frontend/php/lower_expression.c
libcompiler_a_SOURCES += frontend/php/lower_fold.c
libcompiler_a_SOURCES += frontend/php/lower_function.c
libcompiler_a_SOURCES += frontend/php/lower_jump.c
libcompiler_a_SOURCES += frontend/php/lower_loop.c
libcompiler_a_SOURCES += frontend/php/lower_method.c
libcompiler_a_SOURCES += frontend/php/lower_name.c
libcompiler_a_SOURCES += frontend/php/lower_operator.c
libcompiler_a_SOURCES += frontend/php/lower_parameter.c
libcompiler_a_SOURCES += frontend/php/lower_path.c
libcompiler_a_SOURCES += frontend/php/lower_property.c
libcompiler_a_SOURCES += frontend/php/lower_selection.c
libcompiler_a_SOURCES += frontend/php/lower_statement.c
libcompiler_a_SOURCES += frontend/php/lower_system.c
libcompiler_a_SOURCES += frontend/php/lower_type.c
libcompiler_a_SOURCES += frontend/php/lowering.c
libcompiler_a_SOURCES += frontend/php/parse_class.c
libcompiler_a_SOURCES += frontend/php/parse_error.c
libcompiler_a_SOURCES += frontend/php/parse_expression.c
libcompiler_a_SOURCES += frontend/php/parse_function.c
libcompiler_a_SOURCES += frontend/php/parse_literal.c
libcompiler_a_SOURCES += frontend/php/parse_operand.c
libcompiler_a_SOURCES += frontend/php/parse_statement.c
libcompiler_a_SOURCES += frontend/php/parser.c
libcompiler_a_SOURCES += inspect/dump.c
libcompiler_a_SOURCES += inspect/dump_dot.c
libcompiler_a_SOURCES += inspect/dump_json.c
libcompiler_a_SOURCES += inspect/dump_text.c
libcompiler_a_SOURCES += inspect/extension_reference.c
libcompiler_a_SOURCES += inspect/highlight.c
libcompiler_a_SOURCES += inspect/opcode_reference.c
libcompiler_a_SOURCES += inspect/print_code.c
libcompiler_a_SOURCES += inspect/print_declaration.c
libcompiler_a_SOURCES += inspect/print_instruction.c
libcompiler_a_SOURCES += inspect/print_record.c
libcompiler_a_SOURCES += inspect/print_type.c
libcompiler_a_SOURCES += inspect/print_value.c
libcompiler_a_SOURCES += inspect/verify_repo.c
libcompiler_a_SOURCES += inspect/view.c
libcompiler_a_SOURCES += repr/builder.c
libcompiler_a_SOURCES += repr/cfg.c
libcompiler_a_SOURCES += repr/complete.c
libcompiler_a_SOURCES += repr/declaration_check.c
libcompiler_a_SOURCES += repr/edit.c
libcompiler_a_SOURCES += repr/repr.c

# The runtime.
libruntime_a_SOURCES =
libruntime_a_SOURCES += runtime/heap/graph.c
libruntime_a_SOURCES += runtime/heap/walk.c
libruntime_a_SOURCES += runtime/lib/arrays/apply.c
libruntime_a_SOURCES += runtime/lib/arrays/fill.c
libruntime_a_SOURCES += runtime/lib/arrays/hybrid_sort.c
libruntime_a_SOURCES += runtime/lib/arrays/merge.c
libruntime_a_SOURCES += runtime/lib/arrays/order.c
libruntime_a_SOURCES += runtime/lib/arrays/pointer.c
libruntime_a_SOURCES += runtime/lib/arrays/query.c
libruntime_a_SOURCES += runtime/lib/arrays/radix_sort.c
libruntime_a_SOURCES += runtime/lib/arrays/rekey.c
libruntime_a_SOURCES += runtime/lib/arrays/sets.c
libruntime_a_SOURCES += runtime/lib/arrays/slice.c
libruntime_a_SOURCES += runtime/lib/arrays/sort.c
libruntime_a_SOURCES += runtime/lib/arrays/walk.c
libruntime_a_SOURCES += runtime/lib/autoload.c
libruntime_a_SOURCES += runtime/lib/class_queries.c
libruntime_a_SOURCES += runtime/lib/core/assert.c
libruntime_a_SOURCES += runtime/lib/core/errors.c
libruntime_a_SOURCES += runtime/lib/core/exceptions.c
libruntime_a_SOURCES += runtime/lib/core/heap_graph.c
libruntime_a_SOURCES += runtime/lib/core/loaded_extensions.c
libruntime_a_SOURCES += runtime/lib/core/network.c
libruntime_a_SOURCES += runtime/lib/core/output.c
libruntime_a_SOURCES += runtime/lib/core/process.c
libruntime_a_SOURCES += runtime/lib/core/settings.c
libruntime_a_SOURCES += runtime/lib/date/calendar.c
libruntime_a_SOURCES += runtime/lib/date/datetime.c
libruntime_a_SOURCES += runtime/lib/date/difference.c
libruntime_a_SOURCES += runtime/lib/date/format.c
libruntime_a_SOURCES += runtime/lib/date/functions.c
libruntime_a_SOURCES += runtime/lib/date/interval.c
libruntime_a_SOURCES += runtime/lib/date/iso_interval.c
libruntime_a_SOURCES += runtime/lib/date/moment.c
libruntime_a_SOURCES += runtime/lib/date/objects.c
libruntime_a_SOURCES += runtime/lib/date/parse.c
libruntime_a_SOURCES += runtime/lib/date/parse_format.c
libruntime_a_SOURCES += runtime/lib/date/parsed.c
libruntime_a_SOURCES += runtime/lib/date/period.c
libruntime_a_SOURCES += runtime/lib/date/sun.c
libruntime_a_SOURCES += runtime/lib/date/timezone.c
libruntime_a_SOURCES += runtime/lib/date/tzdata.c
libruntime_a_SOURCES += runtime/lib/date/tzif.c
libruntime_a_SOURCES += runtime/lib/date/zone.c
libruntime_a_SOURCES += runtime/lib/date/zone_lists.c
libruntime_a_SOURCES += runtime/lib/declarations.c
libruntime_a_SOURCES += runtime/lib/enums.c
libruntime_a_SOURCES += runtime/lib/files/change.c
libruntime_a_SOURCES += runtime/lib/files/contents.c
libruntime_a_SOURCES += runtime/lib/files/directory.c
libruntime_a_SOURCES += runtime/lib/files/glob.c
libruntime_a_SOURCES += runtime/lib/files/ini_lexer.c
libruntime_a_SOURCES += runtime/lib/files/ini_parser.c
libruntime_a_SOURCES += runtime/lib/files/listing.c
libruntime_a_SOURCES += runtime/lib/files/local.c
libruntime_a_SOURCES += runtime/lib/files/status.c
libruntime_a_SOURCES += runtime/lib/files/temporary.c
libruntime_a_SOURCES += runtime/lib/filter/addresses.c
libruntime_a_SOURCES += runtime/lib/filter/filter.c
libruntime_a_SOURCES += runtime/lib/filter/sanitize.c
libruntime_a_SOURCES += runtime/lib/filter/scalars.c
libruntime_a_SOURCES += runtime/lib/fold.c
libruntime_a_SOURCES += runtime/lib/functions.c
libruntime_a_SOURCES += runtime/lib/gc.c
libruntime_a_SOURCES += runtime/lib/hash/algorithm.c
libruntime_a_SOURCES += runtime/lib/hash/blocks.c
libruntime_a_SOURCES += runtime/lib/hash/checksums.c
libruntime_a_SOURCES += runtime/lib/hash/context.c
libruntime_a_SOURCES += runtime/lib/hash/crypt.c
libruntime_a_SOURCES += runtime/lib/hash/derive.c
libruntime_a_SOURCES += runtime/lib/hash/files.c
libruntime_a_SOURCES += runtime/lib/hash/hasher.c
libruntime_a_SOURCES += runtime/lib/hash/haval.c
libruntime_a_SOURCES += runtime/lib/hash/murmur.c
libruntime_a_SOURCES += runtime/lib/hash/ripemd.c
libruntime_a_SOURCES += runtime/lib/hash/snefru.c
libruntime_a_SOURCES += runtime/lib/hash/snefru_boxes.def
libruntime_a_SOURCES += runtime/lib/hash/tiger.c
libruntime_a_SOURCES += runtime/lib/hash/tiger_boxes.def
libruntime_a_SOURCES += runtime/lib/hash/whirlpool.c
libruntime_a_SOURCES += runtime/lib/hash/xxhash.c
libruntime_a_SOURCES += runtime/lib/iconv.c
libruntime_a_SOURCES += runtime/lib/iterables.c
libruntime_a_SOURCES += runtime/lib/json/builtins.c
libruntime_a_SOURCES += runtime/lib/json/read.c
libruntime_a_SOURCES += runtime/lib/json/scanner.c
libruntime_a_SOURCES += runtime/lib/json/write.c
libruntime_a_SOURCES += runtime/lib/math/bases.c
libruntime_a_SOURCES += runtime/lib/math/functions.c
libruntime_a_SOURCES += runtime/lib/math/round.c
libruntime_a_SOURCES += runtime/lib/mbstring/case.c
libruntime_a_SOURCES += runtime/lib/mbstring/codec.c
libruntime_a_SOURCES += runtime/lib/mbstring/convert.c
libruntime_a_SOURCES += runtime/lib/mbstring/encoding.c
libruntime_a_SOURCES += runtime/lib/mbstring/entities.c
libruntime_a_SOURCES += runtime/lib/mbstring/kana.c
libruntime_a_SOURCES += runtime/lib/mbstring/options.c
libruntime_a_SOURCES += runtime/lib/mbstring/parts.c
libruntime_a_SOURCES += runtime/lib/mbstring/search.c
libruntime_a_SOURCES += runtime/lib/mbstring/utf7.c
libruntime_a_SOURCES += runtime/lib/objects.c
libruntime_a_SOURCES += runtime/lib/pcre/cache.c
libruntime_a_SOURCES += runtime/lib/pcre/compile.c
libruntime_a_SOURCES += runtime/lib/pcre/match.c
libruntime_a_SOURCES += runtime/lib/pcre/replace.c
libruntime_a_SOURCES += runtime/lib/pcre/search.c
libruntime_a_SOURCES += runtime/lib/process/facts.c
libruntime_a_SOURCES += runtime/lib/process/proc_open.c
libruntime_a_SOURCES += runtime/lib/process/shell.c
libruntime_a_SOURCES += runtime/lib/process/spawn.c
libruntime_a_SOURCES += runtime/lib/process/syslog.c
libruntime_a_SOURCES += runtime/lib/random/draw.c
libruntime_a_SOURCES += runtime/lib/random/engines.c
libruntime_a_SOURCES += runtime/lib/random/functions.c
libruntime_a_SOURCES += runtime/lib/random/randomizer.c
libruntime_a_SOURCES += runtime/lib/random/twister.c
libruntime_a_SOURCES += runtime/lib/reflection/attribute.c
libruntime_a_SOURCES += runtime/lib/reflection/class.c
libruntime_a_SOURCES += runtime/lib/reflection/constant.c
libruntime_a_SOURCES += runtime/lib/reflection/describe.c
libruntime_a_SOURCES += runtime/lib/reflection/extension.c
libruntime_a_SOURCES += runtime/lib/reflection/fiber.c
libruntime_a_SOURCES += runtime/lib/reflection/function.c
libruntime_a_SOURCES += runtime/lib/reflection/generator.c
libruntime_a_SOURCES += runtime/lib/reflection/lazy.c
libruntime_a_SOURCES += runtime/lib/reflection/members.c
libruntime_a_SOURCES += runtime/lib/reflection/parameter.c
libruntime_a_SOURCES += runtime/lib/reflection/property.c
libruntime_a_SOURCES += runtime/lib/reflection/reference.c
libruntime_a_SOURCES += runtime/lib/reflection/reflector.c
libruntime_a_SOURCES += runtime/lib/reflection/type.c
libruntime_a_SOURCES += runtime/lib/scope.c
libruntime_a_SOURCES += runtime/lib/serialize/nesting.c
libruntime_a_SOURCES += runtime/lib/serialize/read.c
libruntime_a_SOURCES += runtime/lib/serialize/read_object.c
libruntime_a_SOURCES += runtime/lib/serialize/unserialize.c
libruntime_a_SOURCES += runtime/lib/serialize/write.c
libruntime_a_SOURCES += runtime/lib/spl/array_iterator.c
libruntime_a_SOURCES += runtime/lib/spl/array_object.c
libruntime_a_SOURCES += runtime/lib/spl/array_object_elements.c
libruntime_a_SOURCES += runtime/lib/spl/common.c
libruntime_a_SOURCES += runtime/lib/spl/file_support.c
libruntime_a_SOURCES += runtime/lib/spl/fixed_array.c
libruntime_a_SOURCES += runtime/lib/spl/heap.c
libruntime_a_SOURCES += runtime/lib/spl/legacy_format.c
libruntime_a_SOURCES += runtime/lib/spl/linked_list.c
libruntime_a_SOURCES += runtime/lib/spl/object_storage.c
libruntime_a_SOURCES += runtime/lib/spl/support.c
libruntime_a_SOURCES += runtime/lib/streams/builtin_filters.c
libruntime_a_SOURCES += runtime/lib/streams/context.c
libruntime_a_SOURCES += runtime/lib/streams/control.c
libruntime_a_SOURCES += runtime/lib/streams/descriptor.c
libruntime_a_SOURCES += runtime/lib/streams/filter.c
libruntime_a_SOURCES += runtime/lib/streams/functions.c
libruntime_a_SOURCES += runtime/lib/streams/memory.c
libruntime_a_SOURCES += runtime/lib/streams/read.c
libruntime_a_SOURCES += runtime/lib/streams/resources.c
libruntime_a_SOURCES += runtime/lib/streams/socket.c
libruntime_a_SOURCES += runtime/lib/streams/stream.c
libruntime_a_SOURCES += runtime/lib/streams/url_wrappers.c
libruntime_a_SOURCES += runtime/lib/streams/user_filter.c
libruntime_a_SOURCES += runtime/lib/streams/user_object.c
libruntime_a_SOURCES += runtime/lib/streams/user_wrapper.c
libruntime_a_SOURCES += runtime/lib/streams/wrapper.c
libruntime_a_SOURCES += runtime/lib/strings/basic.c
libruntime_a_SOURCES += runtime/lib/strings/bytes.c
libruntime_a_SOURCES += runtime/lib/strings/compare.c
libruntime_a_SOURCES += runtime/lib/strings/csv.c
libruntime_a_SOURCES += runtime/lib/strings/ctype.c
libruntime_a_SOURCES += runtime/lib/strings/encode.c
libruntime_a_SOURCES += runtime/lib/strings/format.c
libruntime_a_SOURCES += runtime/lib/strings/hebrew.c
libruntime_a_SOURCES += runtime/lib/strings/html_data.c
libruntime_a_SOURCES += runtime/lib/strings/html_decode.c
libruntime_a_SOURCES += runtime/lib/strings/html_encode.c
libruntime_a_SOURCES += runtime/lib/strings/increment.c
libruntime_a_SOURCES += runtime/lib/strings/layout.c
libruntime_a_SOURCES += runtime/lib/strings/locale.c
libruntime_a_SOURCES += runtime/lib/strings/number_format.c
libruntime_a_SOURCES += runtime/lib/strings/pack.c
libruntime_a_SOURCES += runtime/lib/strings/path.c
libruntime_a_SOURCES += runtime/lib/strings/phonetic.c
libruntime_a_SOURCES += runtime/lib/strings/query.c
libruntime_a_SOURCES += runtime/lib/strings/replace.c
libruntime_a_SOURCES += runtime/lib/strings/scan.c
libruntime_a_SOURCES += runtime/lib/strings/search.c
libruntime_a_SOURCES += runtime/lib/strings/similar.c
libruntime_a_SOURCES += runtime/lib/strings/slashes.c
libruntime_a_SOURCES += runtime/lib/strings/split.c
libruntime_a_SOURCES += runtime/lib/strings/tags.c
libruntime_a_SOURCES += runtime/lib/strings/translate.c
libruntime_a_SOURCES += runtime/lib/strings/uniqid.c
libruntime_a_SOURCES += runtime/lib/strings/url.c
libruntime_a_SOURCES += runtime/lib/strings/version.c
libruntime_a_SOURCES += runtime/lib/ticks.c
libruntime_a_SOURCES += runtime/lib/tokenizer/highlight.c
libruntime_a_SOURCES += runtime/lib/tokenizer/stream.c
libruntime_a_SOURCES += runtime/lib/tokenizer/tokens.c
libruntime_a_SOURCES += runtime/lib/unicode/graphemes.c
libruntime_a_SOURCES += runtime/lib/unicode/normalizer.c
libruntime_a_SOURCES += runtime/lib/utf8.c
libruntime_a_SOURCES += runtime/lib/variables/dump.c
libruntime_a_SOURCES += runtime/lib/variables/export.c
libruntime_a_SOURCES += runtime/lib/variables/print.c
libruntime_a_SOURCES += runtime/lib/variables/printer.c
libruntime_a_SOURCES += runtime/lib/variables/types.c
libruntime_a_SOURCES += runtime/loader/autoload.c
libruntime_a_SOURCES += runtime/loader/class_values.c
libruntime_a_SOURCES += runtime/loader/classes.c
libruntime_a_SOURCES += runtime/loader/constants.c
libruntime_a_SOURCES += runtime/loader/functions.c
libruntime_a_SOURCES += runtime/loader/held_files.c
libruntime_a_SOURCES += runtime/loader/include.c
libruntime_a_SOURCES += runtime/loader/include_path.c
libruntime_a_SOURCES += runtime/loader/late_code.c
libruntime_a_SOURCES += runtime/loader/unit.c
libruntime_a_SOURCES += runtime/startup/fallbacks.c
libruntime_a_SOURCES += runtime/startup/restore.c
libruntime_a_SOURCES += runtime/startup/startup.c
libruntime_a_SOURCES += runtime/startup/state_install.c
libruntime_a_SOURCES += runtime/startup/state_list.c
libruntime_a_SOURCES += runtime/vm/arguments.c
libruntime_a_SOURCES += runtime/vm/backtrace.c
libruntime_a_SOURCES += runtime/vm/call.c
libruntime_a_SOURCES += runtime/vm/callable.c
libruntime_a_SOURCES += runtime/vm/callback.c
libruntime_a_SOURCES += runtime/vm/closure.c
libruntime_a_SOURCES += runtime/vm/code.c
libruntime_a_SOURCES += runtime/vm/collector.c
libruntime_a_SOURCES += runtime/vm/compiled/install.c
libruntime_a_SOURCES += runtime/vm/compiled/load.c
libruntime_a_SOURCES += runtime/vm/compiled/observe.c
libruntime_a_SOURCES += runtime/vm/compiled/plain.c
libruntime_a_SOURCES += runtime/vm/compiled/portable.c
libruntime_a_SOURCES += runtime/vm/compiled/record.c
libruntime_a_SOURCES += runtime/vm/compiled/run.c
libruntime_a_SOURCES += runtime/vm/constraint.c
libruntime_a_SOURCES += runtime/vm/coroutine.c
libruntime_a_SOURCES += runtime/vm/enter.c
libruntime_a_SOURCES += runtime/vm/environment.c
libruntime_a_SOURCES += runtime/vm/errors.c
libruntime_a_SOURCES += runtime/vm/evaluation.c
libruntime_a_SOURCES += runtime/vm/exception.c
libruntime_a_SOURCES += runtime/vm/fiber.c
libruntime_a_SOURCES += runtime/vm/fiber_memory.c
libruntime_a_SOURCES += runtime/vm/frame.c
libruntime_a_SOURCES += runtime/vm/generator.c
libruntime_a_SOURCES += runtime/vm/generator_object.c
libruntime_a_SOURCES += runtime/vm/handlers.c
libruntime_a_SOURCES += runtime/vm/internal_iterator.c
libruntime_a_SOURCES += runtime/vm/interpreter.c
libruntime_a_SOURCES += runtime/vm/iterate.c
libruntime_a_SOURCES += runtime/vm/lazy.c
libruntime_a_SOURCES += runtime/vm/lower/builtins.c
libruntime_a_SOURCES += runtime/vm/lower/calls.c
libruntime_a_SOURCES += runtime/vm/lower/draft.c
libruntime_a_SOURCES += runtime/vm/lower/lower.c
libruntime_a_SOURCES += runtime/vm/lower/operators.c
libruntime_a_SOURCES += runtime/vm/lower/paths.c
libruntime_a_SOURCES += runtime/vm/lower/prologue.c
libruntime_a_SOURCES += runtime/vm/lower/returns.c
libruntime_a_SOURCES += runtime/vm/member/clone.c
libruntime_a_SOURCES += runtime/vm/member/compare.c
libruntime_a_SOURCES += runtime/vm/member/element.c
libruntime_a_SOURCES += runtime/vm/member/guard.c
libruntime_a_SOURCES += runtime/vm/member/listing.c
libruntime_a_SOURCES += runtime/vm/member/lookup.c
libruntime_a_SOURCES += runtime/vm/member/path_read.c
libruntime_a_SOURCES += runtime/vm/member/path_write.c
libruntime_a_SOURCES += runtime/vm/member/place.c
libruntime_a_SOURCES += runtime/vm/member/property_read.c
libruntime_a_SOURCES += runtime/vm/member/property_write.c
libruntime_a_SOURCES += runtime/vm/member/shortcut.c
libruntime_a_SOURCES += runtime/vm/member/string_offset.c
libruntime_a_SOURCES += runtime/vm/member/typed_ref.c
libruntime_a_SOURCES += runtime/vm/member/walk.c
libruntime_a_SOURCES += runtime/vm/method.c
libruntime_a_SOURCES += runtime/vm/native.c
libruntime_a_SOURCES += runtime/vm/nursery.c
libruntime_a_SOURCES += runtime/vm/object.c
libruntime_a_SOURCES += runtime/vm/output.c
libruntime_a_SOURCES += runtime/vm/parent_hook.c
libruntime_a_SOURCES += runtime/vm/property.c
libruntime_a_SOURCES += runtime/vm/register/builders.c
libruntime_a_SOURCES += runtime/vm/register/caches.c
libruntime_a_SOURCES += runtime/vm/register/call_fallbacks.c
libruntime_a_SOURCES += runtime/vm/register/fallbacks.c
libruntime_a_SOURCES += runtime/vm/register/give_up.c
libruntime_a_SOURCES += runtime/vm/register/helpers.c
libruntime_a_SOURCES += runtime/vm/register/routines.c
libruntime_a_SOURCES += runtime/vm/settings.c
libruntime_a_SOURCES += runtime/vm/shutdown.c
libruntime_a_SOURCES += runtime/vm/spread.c
libruntime_a_SOURCES += runtime/vm/stack.c
libruntime_a_SOURCES += runtime/vm/step/assertions.c
libruntime_a_SOURCES += runtime/vm/step/calls.c
libruntime_a_SOURCES += runtime/vm/step/control.c
libruntime_a_SOURCES += runtime/vm/step/names.c
libruntime_a_SOURCES += runtime/vm/step/operands.c
libruntime_a_SOURCES += runtime/vm/step/run.c
libruntime_a_SOURCES += runtime/vm/step/values.c
libruntime_a_SOURCES += runtime/vm/stitch/choose.c
libruntime_a_SOURCES += runtime/vm/stitch/memory.c
libruntime_a_SOURCES += runtime/vm/stitch/run.c
libruntime_a_SOURCES += runtime/vm/stitch/stitch.c
libruntime_a_SOURCES += runtime/vm/time_limit.c
libruntime_a_SOURCES += runtime/vm/type_checks.c
libruntime_a_SOURCES += runtime/vm/unwind.c
libruntime_a_SOURCES += runtime/vm/variables.c
libruntime_a_SOURCES += runtime/vm/vm.c
libruntime_a_SOURCES += runtime/vm/weak.c

# The declarations of the builtins (runtime/systemlib/README.md).
SYSTEMLIB =
SYSTEMLIB += runtime/systemlib/arrays.php
SYSTEMLIB += runtime/systemlib/autoload.php
SYSTEMLIB += runtime/systemlib/class_queries.php
SYSTEMLIB += runtime/systemlib/closure.php
SYSTEMLIB += runtime/systemlib/core.php
SYSTEMLIB += runtime/systemlib/date.php
SYSTEMLIB += runtime/systemlib/date_classes.php
SYSTEMLIB += runtime/systemlib/declarations.php
SYSTEMLIB += runtime/systemlib/encodings.php
SYSTEMLIB += runtime/systemlib/errors.php
SYSTEMLIB += runtime/systemlib/exceptions.php
SYSTEMLIB += runtime/systemlib/fiber.php
SYSTEMLIB += runtime/systemlib/files.php
SYSTEMLIB += runtime/systemlib/filter.php
SYSTEMLIB += runtime/systemlib/functions.php
SYSTEMLIB += runtime/systemlib/gc.php
SYSTEMLIB += runtime/systemlib/generator.php
SYSTEMLIB += runtime/systemlib/getopt.php
SYSTEMLIB += runtime/systemlib/hash.php
SYSTEMLIB += runtime/systemlib/hash_files.php
SYSTEMLIB += runtime/systemlib/headers.php
SYSTEMLIB += runtime/systemlib/html.php
SYSTEMLIB += runtime/systemlib/iconv.php
SYSTEMLIB += runtime/systemlib/ini.php
SYSTEMLIB += runtime/systemlib/internal_iterator.php
SYSTEMLIB += runtime/systemlib/iterables.php
SYSTEMLIB += runtime/systemlib/json.php
SYSTEMLIB += runtime/systemlib/locale.php
SYSTEMLIB += runtime/systemlib/math.php
SYSTEMLIB += runtime/systemlib/mbstring.php
SYSTEMLIB += runtime/systemlib/mbstring_messages.php
SYSTEMLIB += runtime/systemlib/network.php
SYSTEMLIB += runtime/systemlib/objects.php
SYSTEMLIB += runtime/systemlib/output.php
SYSTEMLIB += runtime/systemlib/parent_hooks.php
SYSTEMLIB += runtime/systemlib/password.php
SYSTEMLIB += runtime/systemlib/pcre.php
SYSTEMLIB += runtime/systemlib/platform.php
SYSTEMLIB += runtime/systemlib/process.php
SYSTEMLIB += runtime/systemlib/programs.php
SYSTEMLIB += runtime/systemlib/random.php
SYSTEMLIB += runtime/systemlib/random_engines.php
SYSTEMLIB += runtime/systemlib/randomizer.php
SYSTEMLIB += runtime/systemlib/reflection.php
SYSTEMLIB += runtime/systemlib/reflection_class.php
SYSTEMLIB += runtime/systemlib/reflection_function.php
SYSTEMLIB += runtime/systemlib/reflection_member.php
SYSTEMLIB += runtime/systemlib/scope.php
SYSTEMLIB += runtime/systemlib/serialize.php
SYSTEMLIB += runtime/systemlib/settings.php
SYSTEMLIB += runtime/systemlib/sockets.php
SYSTEMLIB += runtime/systemlib/spl_array_object.php
SYSTEMLIB += runtime/systemlib/spl_caching_iterators.php
SYSTEMLIB += runtime/systemlib/spl_directory_iterators.php
SYSTEMLIB += runtime/systemlib/spl_file_info.php
SYSTEMLIB += runtime/systemlib/spl_file_object.php
SYSTEMLIB += runtime/systemlib/spl_filter_iterators.php
SYSTEMLIB += runtime/systemlib/spl_fixed_array.php
SYSTEMLIB += runtime/systemlib/spl_heap.php
SYSTEMLIB += runtime/systemlib/spl_interfaces.php
SYSTEMLIB += runtime/systemlib/spl_linked_list.php
SYSTEMLIB += runtime/systemlib/spl_multiple_iterator.php
SYSTEMLIB += runtime/systemlib/spl_object_storage.php
SYSTEMLIB += runtime/systemlib/spl_outer_iterators.php
SYSTEMLIB += runtime/systemlib/spl_recursive_iterators.php
SYSTEMLIB += runtime/systemlib/spl_support.php
SYSTEMLIB += runtime/systemlib/streams.php
SYSTEMLIB += runtime/systemlib/strings.php
SYSTEMLIB += runtime/systemlib/syslog.php
SYSTEMLIB += runtime/systemlib/ticks.php
SYSTEMLIB += runtime/systemlib/tokenizer.php
SYSTEMLIB += runtime/systemlib/unicode.php
SYSTEMLIB += runtime/systemlib/url.php
SYSTEMLIB += runtime/systemlib/variables.php
SYSTEMLIB += runtime/systemlib/weak.php
SYSTEMLIB += runtime/systemlib/web_pages.php

# kiln-bootstrap compiles them to a repo, which libsystem embeds, and to the C that binds the native ones. It rewrites
# only the outputs that change, so a stamp stands for its run.
EXTRA_DIST += $(SYSTEMLIB) runtime/systemlib/README.md
CLEANFILES += system.stamp system.kiln system_natives.c
system.stamp: kiln-bootstrap$(EXEEXT) $(SYSTEMLIB) Makefile
	$(AM_V_GEN)./kiln-bootstrap system.kiln system_natives.c $(SYSTEMLIB:%=$(srcdir)/%) && touch $@
system.kiln system_natives.c: system.stamp
	@test -f $@ || { rm system.stamp && $(MAKE) $(AM_MAKEFLAGS) system.stamp; }
libsystem_a_SOURCES = model/system_image.c
model/system_image.$(OBJEXT): system.kiln
nodist_libruntime_a_SOURCES = system_natives.c

# Some of PHP's date formats include the NUL that ends the text.
nodist_libruntime_a_SOURCES += runtime/lib/date/scanner.c
BUILT_SOURCES += runtime/lib/date/scanner.c
EXTRA_DIST += runtime/lib/date/scanner.re
runtime/lib/date/scanner.c: runtime/lib/date/scanner.re
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(RE2C) -W -Wno-sentinel-in-midrule --no-generation-date -o $@ \
	    $(srcdir)/runtime/lib/date/scanner.re

# The stencils (runtime/vm/stitch/stencil.h). Their flags are fixed: shape.awk relies on the code that these give.
if STENCILS
noinst_PROGRAMS += kiln-stencils
kiln_stencils_SOURCES = tools/stencils.c
kiln_stencils_LDADD = libcommon.a $(MIMALLOC_LIBS)
nodist_libruntime_a_SOURCES += stencil_table.c
CLEANFILES += stencil_table.c stencils-*
else
EXTRA_libruntime_a_SOURCES = runtime/vm/stitch/no_stencils.c
libruntime_a_LIBADD = runtime/vm/stitch/no_stencils.$(OBJEXT)
endif
EXTRA_DIST += runtime/vm/stitch/shape.awk runtime/vm/stitch/stencils.c

STENCIL_CFLAGS = -std=gnu11 -O2 -DNDEBUG -U_FORTIFY_SOURCE -fno-pic -mcmodel=medium -mlarge-data-threshold=1 \
	-fno-strict-aliasing -fno-tree-vectorize -fno-math-errno -ffp-contract=off -fno-jump-tables -fno-ipa-icf \
	-fno-partial-inlining -fno-tree-loop-distribute-patterns -fno-reorder-blocks-and-partition -fno-shrink-wrap \
	-fno-align-functions -fno-align-jumps -fno-align-loops -fno-align-labels -fcf-protection=none -fno-stack-protector \
	-fno-stack-clash-protection -fno-asynchronous-unwind-tables -fomit-frame-pointer -mno-red-zone \
	-Wall -Wextra $(WERROR_CFLAGS)
STENCIL_OBJECTS = stencils-pieces.o stencils-0.o stencils-1.o
COMPILE_STENCILS = $(CC) -D_GNU_SOURCE -I. -I$(srcdir) $(STENCIL_CPPFLAGS) $(STENCIL_CFLAGS) -MMD -MT $@ -S -o $@ $<

stencils-%.list: kiln-stencils$(EXEEXT)
	$(AM_V_GEN)./kiln-stencils list $* 2 >$@
stencils-0.asm stencils-1.asm: stencils-%.asm: runtime/vm/stitch/stencils.c stencils-%.list
	$(AM_V_GEN)$(COMPILE_STENCILS) -DSTENCIL_LIST='"stencils-$*.list"'
stencils-pieces.asm: runtime/vm/stitch/stencils.c
	$(AM_V_GEN)$(COMPILE_STENCILS)
$(STENCIL_OBJECTS): %.o: %.asm runtime/vm/stitch/shape.awk
	$(AM_V_GEN)$(AWK) -f $(word 2,$^) $< >$*.shaped && $(CC) -c -x assembler -o $@ $*.shaped
stencil_table.c: kiln-stencils$(EXEEXT) $(STENCIL_OBJECTS)
	$(AM_V_GEN)./kiln-stencils pack $(STENCIL_OBJECTS) >$@.tmp && mv $@.tmp $@
-include $(wildcard stencils-*.d)

# The text that generated C starts with, and what it takes from the runtime. Its hash ties native code to this build.
EXTRA_DIST += runtime/vm/compiled/prelude.awk
CLEANFILES += prelude.txt prelude.d imports.def
prelude.txt: runtime/vm/compiled/prelude.awk
	$(AM_V_GEN)$(AWK) -f $< $(srcdir) runtime/vm/compiled/operations.h $@ imports.tmp prelude.d \
		&& echo "#define PRELUDE_HASH 0x$$(sha256sum <$@ | cut -c1-16)U" >>imports.tmp \
		&& mv imports.tmp imports.def
imports.def: prelude.txt ;
-include $(wildcard prelude.d)
runtime/vm/compiled/load.$(OBJEXT) native/source_file.$(OBJEXT): prelude.txt imports.def

COMMON_LIBS = libcommon.a libsystem.a $(MIMALLOC_LIBS) -lm
COMPILER_LIBS = libcompiler.a $(JUDY_LIBS)
RUNTIME_LIBS = libruntime.a $(RUNTIME_DEPS_LIBS) $(UNISTRING_LIBS)

# The commands. Linked whole, the runtime keeps the order of its folders, so a run maps fewer pages of code.
RUNTIME_IN_ORDER = -Wl,--whole-archive,libruntime.a,libcommon.a,--no-whole-archive
noinst_PROGRAMS += kiln-bootstrap
kiln_bootstrap_SOURCES = tools/bootstrap.c
kiln_bootstrap_LDADD = $(COMPILER_LIBS) libcommon.a $(MIMALLOC_LIBS) -lm
kiln_bootstrap_DEPENDENCIES = libcompiler.a libcommon.a

# From specimens to C.
NATIVE_GENERATOR =
NATIVE_GENERATOR += native/choose.c
NATIVE_GENERATOR += native/effects.c
NATIVE_GENERATOR += native/facts.c
NATIVE_GENERATOR += native/flow.c
NATIVE_GENERATOR += native/frameless.c
NATIVE_GENERATOR += native/generate.c
NATIVE_GENERATOR += native/inlining.c
NATIVE_GENERATOR += native/read_specimens.c
NATIVE_GENERATOR += native/saving.c
NATIVE_GENERATOR += native/source_file.c
NATIVE_GENERATOR += native/specialize.c
NATIVE_GENERATOR += native/write_cells.c
NATIVE_GENERATOR += native/write_inputs.c

bin_PROGRAMS += kiln
kiln_LDADD = $(BEGIN_ARCHIVES) $(RUNTIME_LIBS) $(COMPILER_LIBS) $(END_ARCHIVES) $(DWARF_LIBS) $(COMMON_LIBS)
# The profiler unwinds the C stack, which must not bring another shared library.
kiln_LDFLAGS = -static-libgcc $(RUNTIME_IN_ORDER)
kiln_DEPENDENCIES = $(noinst_LIBRARIES)
if DWARF
dwarf_source = inspect/dwarf.c
else
dwarf_source = inspect/no_dwarf.c
endif
kiln_SOURCES = $(dwarf_source)
kiln_SOURCES += inspect/debug_info.c
kiln_SOURCES += $(NATIVE_GENERATOR)
kiln_SOURCES += native/c_compiler.c
kiln_SOURCES += native/native.c
kiln_SOURCES += native/survey.c
kiln_SOURCES += preeval/blocks.c
kiln_SOURCES += preeval/guard.c
kiln_SOURCES += preeval/heap_dump.c
kiln_SOURCES += preeval/preeval.c
kiln_SOURCES += preeval/resume_point.c
kiln_SOURCES += preeval/store.c
kiln_SOURCES += preeval/trial.c
kiln_SOURCES += profile/locate.c
kiln_SOURCES += profile/probe.c
kiln_SOURCES += profile/profile.c
kiln_SOURCES += profile/report.c
kiln_SOURCES += profile/sampler.c
kiln_SOURCES += tools/arguments.c
kiln_SOURCES += tools/build.c
kiln_SOURCES += tools/command.c
kiln_SOURCES += tools/inspect.c
kiln_SOURCES += tools/kiln.c
kiln_SOURCES += tools/product.c
kiln_SOURCES += tools/profiling.c
kiln_SOURCES += tools/runtimes.c
kiln_SOURCES += tools/split_debug.c
kiln_SOURCES += tools/symbolize.c

bin_PROGRAMS += kiln-run
kiln_run_SOURCES = tools/command.c tools/kiln_run.c
kiln_run_LDADD = $(BEGIN_ARCHIVES) $(RUNTIME_LIBS) $(END_ARCHIVES) $(COMMON_LIBS)
kiln_run_LDFLAGS = $(RUNTIME_IN_ORDER)
kiln_run_DEPENDENCIES = libruntime.a libcommon.a libsystem.a

# The runtimes of "kiln build --exe" (tools/runtimes.h). Debian has no archive of mimalloc, so they use glibc's malloc.
runtimesdir = $(pkglibdir)
runtimes_DATA = exe-plain exe-plain.o exe-compiler exe-compiler.o
CLEANFILES += $(runtimes_DATA)
EXTRA_kiln_run_SOURCES = tools/exe_compiler.c tools/exe_plain.c tools/exe_start.c
EXE_PARTS = tools/exe_start.$(OBJEXT) tools/command.$(OBJEXT) libruntime.a libcommon.a libsystem.a
EXE_DEPENDENCY_LIBS = $(filter-out %.a,$(RUNTIME_LIBS) $(COMPILER_LIBS))
EXE_LINK_FLAGS = $(SANITIZER_CFLAGS) $(LDFLAGS) -pthread $(if $(BEGIN_ARCHIVES),,$(EXE_DEPENDENCY_LIBS)) -lm
tools/runtimes.%: private OWN_CPPFLAGS = -DRUNTIME_LINK_FLAGS='"$(strip $(EXE_LINK_FLAGS))"' \
	-DRUNTIMES_FROM_BINDIR='"$(shell realpath -ms --relative-to='$(bindir)' '$(runtimesdir)')"'

# Native code may call any function of the runtime, so all of that is kept.
exe-plain.o: tools/exe_plain.$(OBJEXT) $(EXE_PARTS)
exe-compiler.o: tools/exe_compiler.$(OBJEXT) libcompiler.a $(EXE_PARTS)
exe-plain.o exe-compiler.o:
	$(AM_V_GEN)$(CC) -r -nostdlib -Wl,--strip-debug -o $@ -Wl,--whole-archive $(filter-out libcompiler.a,$^) \
		-Wl,--no-whole-archive $(filter libcompiler.a,$^) $(if $(BEGIN_ARCHIVES),$(EXE_DEPENDENCY_LIBS))
exe-plain exe-compiler: %: %.o
	$(AM_V_GEN)$(CC) $(CFLAGS) -o $@ $< $(EXE_LINK_FLAGS)

# The installed libraries. Each is one half of api/ and whatever that needs, with no symbol left visible but kiln_*.
noinst_LIBRARIES += libapi-compiler.a libapi-runtime.a
libapi_compiler_a_SOURCES =
libapi_compiler_a_SOURCES += api/compiler/declarations.c
libapi_compiler_a_SOURCES += api/compiler/finish.c
libapi_compiler_a_SOURCES += api/compiler/graph.c
libapi_compiler_a_SOURCES += api/compiler/index.c
libapi_compiler_a_SOURCES += api/compiler/instructions.c
libapi_compiler_a_SOURCES += api/compiler/literals.c
libapi_compiler_a_SOURCES += api/compiler/metadata.c
libapi_runtime_a_SOURCES =
libapi_runtime_a_SOURCES += api/runtime/call.c
libapi_runtime_a_SOURCES += api/runtime/heap_graph.c
libapi_runtime_a_SOURCES += api/runtime/host_function.c
libapi_runtime_a_SOURCES += api/runtime/reader.c
libapi_runtime_a_SOURCES += api/runtime/repo.c
libapi_runtime_a_SOURCES += api/runtime/request.c
libapi_runtime_a_SOURCES += api/runtime/variables.c
libapi_runtime_a_SOURCES += api/runtime/vm.c
pkginclude_HEADERS = include/kiln/compiler.h include/kiln/loader.h include/kiln/runtime.h include/kiln/value.h
EXTRA_DIST += api/exports.map api/kiln.pc.in

PUBLIC_NAMES = kiln kiln-runtime
SO_VERSION = 0
PUBLIC_FILES = $(PUBLIC_NAMES:%=lib%.so.$(SO_VERSION)) $(PUBLIC_NAMES:%=lib%.a)
CLEANFILES += $(PUBLIC_FILES) $(PUBLIC_NAMES:%=%.pc)
all-local: $(PUBLIC_FILES)

# A library must not replace its host's malloc, so only the commands use mimalloc.
libkiln.% kiln.pc: private OUTSIDE_LIBS = $(filter-out %.a,$(COMPILER_LIBS) $(COMMON_LIBS))
libkiln-runtime.% kiln-runtime.pc: private OUTSIDE_LIBS = $(filter-out %.a,$(RUNTIME_LIBS) $(COMMON_LIBS))
PUBLIC_LIBS = $(filter-out $(MIMALLOC_LIBS),$(OUTSIDE_LIBS))
PUBLIC_ARCHIVES = -Wl,--whole-archive $(filter libapi-%,$^) -Wl,--no-whole-archive $(filter-out libapi-% %.map,$^)
libkiln.so.$(SO_VERSION) libkiln.a: libapi-compiler.a libcompiler.a libcommon.a libsystem.a
libkiln-runtime.so.$(SO_VERSION) libkiln-runtime.a: libapi-runtime.a libruntime.a libcommon.a libsystem.a

libkiln.so.$(SO_VERSION) libkiln-runtime.so.$(SO_VERSION): api/exports.map
	$(AM_V_GEN)$(CC) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -shared -o $@ -Wl,-soname,$@ -Wl,--no-undefined \
		-Wl,--version-script=$(srcdir)/api/exports.map $(PUBLIC_ARCHIVES) $(PUBLIC_LIBS)

# An archive cannot hide what its members share, so it has just one member.
libkiln.a libkiln-runtime.a:
	$(AM_V_GEN)$(CC) -r -nostdlib -o $(@:.a=.o) $(PUBLIC_ARCHIVES) \
		&& $(OBJCOPY) --wildcard --keep-global-symbol='kiln_*' $(@:.a=.o) \
		&& rm -f $@ && $(AR) $(ARFLAGS) $@ $(@:.a=.o) && $(RANLIB) $@ && rm $(@:.a=.o)

# They are written at each install, which may be given another prefix.
kiln.pc: private PURPOSE = The Kiln bytecode back end, for front ends
kiln-runtime.pc: private PURPOSE = The Kiln loader and runtime, for hosts
.PHONY: kiln.pc kiln-runtime.pc
kiln.pc kiln-runtime.pc: api/kiln.pc.in
	$(AM_V_GEN)sed -e 's|%name%|$(@:.pc=)|' -e 's|%purpose%|$(PURPOSE)|' -e 's|%version%|$(VERSION)|' \
		-e 's|%libdir%|$(libdir)|' -e 's|%includedir%|$(includedir)|' \
		-e 's|%sanitizers%|$(SANITIZER_CFLAGS)|' -e 's|%libs%|$(PUBLIC_LIBS)|' $< >$@

install-exec-local: $(PUBLIC_FILES) $(PUBLIC_NAMES:%=%.pc)
	$(MKDIR_P) '$(DESTDIR)$(libdir)/pkgconfig'
	$(INSTALL_DATA) $(filter-out %.pc,$^) '$(DESTDIR)$(libdir)'
	$(INSTALL_DATA) $(filter %.pc,$^) '$(DESTDIR)$(libdir)/pkgconfig'
	for name in $(PUBLIC_NAMES); do ln -sf lib$$name.so.$(SO_VERSION) '$(DESTDIR)$(libdir)'/lib$$name.so; done

uninstall-local:
	for name in $(PUBLIC_NAMES); do \
		(cd '$(DESTDIR)$(libdir)' && rm -f lib$$name.so lib$$name.so.$(SO_VERSION) lib$$name.a pkgconfig/$$name.pc); \
	done

# The manual.
doc_DATA = $(wildcard $(srcdir)/docs/*) CHANGELOG.md LICENSE
man1_MANS = kiln.1 kiln-run.1
CLEANFILES += $(man1_MANS)
EXTRA_DIST += man
$(man1_MANS): %.1: man/from-help.awk man/%.1.in %$(EXEEXT)
	$(AM_V_GEN)./$* --help >$*.help && $(AWK) -f $< $*.help $(word 2,$^) >$*.roff \
		&& sed 's|%version%|$(VERSION)|' $*.roff >$@ && rm $*.help $*.roff

# The tests.
check_PROGRAMS = unit-tests
TESTS = unit-tests test/run-commands test/run-php test/run-generated
EXTRA_DIST += test/php test/run-commands test/run-php test/generator test/run-generated
EXTRA_DIST += test/analysis/commands.sh test/conformance-floors.tsv test/inspect/commands.sh
TESTS_ENVIRONMENT = ASAN_OPTIONS=abort_on_error=1
unit_tests_LDADD = $(RUNTIME_LIBS) $(COMPILER_LIBS) $(COMMON_LIBS) $(CRITERION_LIBS)
unit_tests_DEPENDENCIES = $(noinst_LIBRARIES)
unit_tests_SOURCES =
unit_tests_SOURCES += test/analysis/index_test.c
unit_tests_SOURCES += test/analysis/lattice_test.c
unit_tests_SOURCES += test/analysis/passes_test.c
unit_tests_SOURCES += test/analysis/samples.c
unit_tests_SOURCES += test/analysis/transfer_test.c
unit_tests_SOURCES += test/asm/assemble_test.c
unit_tests_SOURCES += test/asm/text.c
unit_tests_SOURCES += test/base/diagnostic_test.c
unit_tests_SOURCES += test/base/name_map_test.c
unit_tests_SOURCES += test/base/varint_test.c
unit_tests_SOURCES += test/bytecode/damage_test.c
unit_tests_SOURCES += test/bytecode/rules_test.c
unit_tests_SOURCES += test/bytecode/verify_test.c
unit_tests_SOURCES += test/emit/layout_test.c
unit_tests_SOURCES += test/emit/repo_test.c
unit_tests_SOURCES += test/emit/rich_sample.c
unit_tests_SOURCES += test/emit/sample.c
unit_tests_SOURCES += test/emit/tables_test.c
unit_tests_SOURCES += test/frontend/compile_test.c
unit_tests_SOURCES += test/frontend/lexer_test.c
unit_tests_SOURCES += test/frontend/parser_test.c
unit_tests_SOURCES += test/inspect/dump_test.c
unit_tests_SOURCES += test/value/array_model_test.c
unit_tests_SOURCES += test/value/array_test.c
unit_tests_SOURCES += test/value/fixture.c
unit_tests_SOURCES += test/value/heap_test.c
unit_tests_SOURCES += test/value/number_text_test.c
unit_tests_SOURCES += test/value/operators_test.c
unit_tests_SOURCES += test/value/string_test.c

check_PROGRAMS += api-tests
TESTS += api-tests test/run-install
EXTRA_DIST += test/check-installation test/run-install test/api/both_halves.cpp
EXTRA_DIST += test/native test/preeval test/shipping
api_tests_LDADD = libapi-compiler.a libapi-runtime.a $(unit_tests_LDADD)
api_tests_DEPENDENCIES = $(noinst_LIBRARIES)
api_tests_SOURCES =
api_tests_SOURCES += test/api/fixture.c
api_tests_SOURCES += test/api/graph_build.c
api_tests_SOURCES += test/api/graph_evaluate.c
api_tests_SOURCES += test/api/graph_generate.c
api_tests_SOURCES += test/api/host_function_test.c
api_tests_SOURCES += test/api/metadata_test.c
api_tests_SOURCES += test/api/misuse_test.c
api_tests_SOURCES += test/api/program_test.c
api_tests_SOURCES += test/api/property_test.c
api_tests_SOURCES += test/api/runtime_test.c

# scripts/fuzz builds kiln-fuzz. fuzz-replay runs the same targets on given files.
EXTRA_PROGRAMS = kiln-fuzz
check_PROGRAMS += fuzz-replay
EXTRA_DIST += test/fuzz test/limits test/manual
FUZZ_TARGETS = test/fuzz/compiler_targets.c test/fuzz/runtime_targets.c test/fuzz/targets.c
FUZZ_TARGETS += profile/profile.c profile/report.c $(NATIVE_GENERATOR)
kiln_fuzz_SOURCES = test/fuzz/libfuzzer.c $(FUZZ_TARGETS)
kiln_fuzz_LDFLAGS = -fsanitize=fuzzer
kiln_fuzz_LDADD = $(fuzz_replay_LDADD)
kiln_fuzz_DEPENDENCIES = $(fuzz_replay_DEPENDENCIES)
fuzz_replay_SOURCES = test/fuzz/replay.c $(FUZZ_TARGETS)
fuzz_replay_LDADD = libapi-runtime.a $(RUNTIME_LIBS) $(COMPILER_LIBS) $(COMMON_LIBS)
fuzz_replay_DEPENDENCIES = libapi-runtime.a libruntime.a libcompiler.a libcommon.a libsystem.a

# It is built with the tests, so that it keeps building, and linked as a user's program would be.
check_PROGRAMS += bench-api
bench_api_SOURCES = bench/api.c
bench_api_LDADD = libkiln.a libkiln-runtime.a $(filter-out %.a $(MIMALLOC_LIBS),$(COMPILER_LIBS) $(RUNTIME_LIBS) $(COMMON_LIBS))
bench_api_DEPENDENCIES = libkiln.a libkiln-runtime.a

# Headers are found, not listed. A directory in EXTRA_DIST also brings what was built in it.
dist-hook:
	chmod -R u+w $(distdir)
	(cd $(srcdir) && find . \( -path './build*' -o -path './_*' -o -path './$(distdir)' \) -prune \
		-o \( -name '*.h' -o -name '*.def' \) -print0 | xargs -0 cp -f --parents -t '$(abs_builddir)/$(distdir)')
	find $(distdir) \( -name .deps -o -name .dirstamp -o -name '*.$(OBJEXT)' \) -prune -exec rm -rf {} +
