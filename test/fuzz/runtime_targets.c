/* test/fuzz/runtime_targets.c: the builtins that parse text, each called from PHP in a fresh Vm.
 *
 * A program gets its input as the global $input, and calls exit() with a reason if it sees something wrong.
 */
#include "driver/late_build.h"
#include "kiln/runtime.h"
#include "test/fuzz/targets.h"

static const char unserialize_program[] =
    "class Plain { public $a; protected int $b = 0; private ?Plain $c = null; public readonly array $d; }"
    "class Wakes { public $a; function __wakeup() { $this->a = [$this->a]; } function __destruct() { $this->a = 0; } }"
    "class Magic { public $a; function __unserialize(array $data) { $this->a = $data; } }"
    "class Custom implements Serializable { public $a; function serialize() { return serialize($this->a); }"
    "    function unserialize($text) { $this->a = unserialize($text); } }"
    "enum Suit { case Hearts; const Alias = self::Hearts; }"
    "$value = unserialize($input); var_dump($value); unserialize(serialize($value));"
    "unset($value); gc_collect_cycles();";

static const char json_program[] =
    "json_encode(json_decode($input, false, 64, JSON_BIGINT_AS_STRING | JSON_INVALID_UTF8_SUBSTITUTE), strlen($input));"
    "json_encode($input, JSON_INVALID_UTF8_IGNORE | JSON_NUMERIC_CHECK | JSON_UNESCAPED_UNICODE);"
    "$value = json_decode($input, true);"
    "if ((json_last_error() == JSON_ERROR_NONE) != json_validate($input)) exit('json_validate disagrees');"
    "$text = json_encode($value, JSON_PRESERVE_ZERO_FRACTION);"
    "if ($text !== false && json_decode($text, true) !== $value) exit('the round trip changed the value');";

/* The first line is a format, if there is a second. */
static const char date_program[] =
    "[$text, $rest] = explode(\"\\n\", $input, 2) + [1 => null];"
    "$base = new DateTimeImmutable('2024-03-31 01:30 Europe/London');"
    "$tries = $rest !== null ? [fn() => date_create_from_format($text, $rest)->format($text),"
    "    fn() => date_parse_from_format($text, $rest)] : [fn() => date_parse($text), fn() => strtotime($text, 86400),"
    "    fn() => $base->diff($base->modify($text))->format('%a %y'), fn() => date_create($text)->format('c e I W z'),"
    "    fn() => $base->add(new DateInterval($text)), fn() => $base->sub(DateInterval::createFromDateString($text)),"
    "    fn() => $base->setTimezone(new DateTimeZone($text))->format('r T'),"
    "    fn() => DatePeriod::createFromISO8601String($text)];"
    "foreach ($tries as $try) try { $try(); } catch (Throwable) {}";

typedef struct Compiled {
    Buffer bytes;
    KilnRepo *repo;
} Compiled;

static KilnRepo *compile_once(Compiled *compiled, const char *program)
{
    BuildOptions options = {0};
    Diagnostic error = {0};

    if (compiled->repo)
        return compiled->repo;
    if (!build_late_code(&options, &(LateSource){SLICE("/fuzz/program"), slice_of(program), .is_eval = true},
                         &compiled->bytes, &error))
        fuzz_fail("compiling the program", error.message);
    return compiled->repo = kiln_repo_open_bytes(compiled->bytes.data, compiled->bytes.length, NULL);
}

static void keep_last_output(void *last, const char *bytes, size_t length)
{
    ((Buffer *)last)->length = 0;
    buffer_append(last, (Slice){bytes, length});
}

static void run(KilnRepo *repo, Slice input)
{
    KilnVm *vm = kiln_vm_new(repo);
    Buffer last_output = {0};

    kiln_vm_set_output(vm, keep_last_output, &last_output);
    kiln_vm_configure(vm, "memory_limit=32M", NULL);
    kiln_vm_set_global(vm, "input", kiln_bytes(input.data, input.length), NULL);
    KilnStatus status = kiln_vm_run(vm, NULL, NULL, NULL);
    if (status == KILN_EXITED || status == KILN_REFUSED)
        fuzz_fail("running the program", buffer_text(&last_output));
    kiln_vm_free(vm);
    buffer_free(&last_output);
}

void fuzz_unserialize(Slice input)
{
    static Compiled compiled;
    run(compile_once(&compiled, unserialize_program), input);
}

void fuzz_json(Slice input)
{
    static Compiled compiled;
    run(compile_once(&compiled, json_program), input);
}

void fuzz_date(Slice input)
{
    static Compiled compiled;
    run(compile_once(&compiled, date_program), input);
}
