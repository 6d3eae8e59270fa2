/* examples/host/host.c: a program that embeds Kiln's runtime, and leaves its pricing rules to a repo.
 *
 *     cc -o host host.c $(pkg-config --cflags --libs kiln-runtime)
 *     ../tally/tally pricing.tally pricing.kiln
 *     ./host pricing.kiln
 */
#include <inttypes.h>
#include <kiln/runtime.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Item {
    const char *name;
    int64_t cents;
} Item;

/* The body of the rules' `native unit_price(item)`. */
static void unit_price(KilnVm *vm, void *stock, const KilnValue *arguments, size_t count)
{
    (void)count;
    for (const Item *item = stock; item->name && arguments[0].kind == KILN_STRING; item++) {
        if (strcmp(item->name, arguments[0].bytes) == 0) {
            kiln_vm_return(vm, kiln_int(item->cents));
            return;
        }
    }
    kiln_vm_throw(vm, "OutOfBoundsException", "no such item");
}

/* Output comes in pieces, which need not be lines. */
static void indent_output(void *is_in_line, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!*(bool *)is_in_line)
            fputs("    rules: ", stdout);
        *(bool *)is_in_line = bytes[i] != '\n';
        putchar(bytes[i]);
    }
}

static void quote(KilnVm *vm, KilnValue total, const char *item, int count)
{
    const KilnValue arguments[] = {kiln_string(item), kiln_int(count)};
    KilnValue cents;
    KilnError error;

    if (kiln_vm_call(vm, total, arguments, 2, &cents, &error) != KILN_OK)
        printf("%d x %s: %s\n", count, item, error.message);
    else if (cents.kind == KILN_INT)
        printf("%d x %s: %" PRId64 " cents\n", count, item, cents.integer);
    else
        printf("%d x %s: not a whole number of cents\n", count, item);
}

static bool take_orders(KilnVm *vm, KilnError *error)
{
    KilnValue rules;

    if (kiln_vm_run(vm, NULL, NULL, error) != KILN_OK || kiln_vm_get_global(vm, "rules", &rules, error) != KILN_OK)
        return false;
    printf("By the %s:\n", rules.kind == KILN_STRING ? rules.bytes : "rules");

    KilnValue total = kiln_vm_function(vm, "total");
    quote(vm, total, "mug", 2);
    quote(vm, total, "bowl", 10);
    quote(vm, total, "mug", 500);
    quote(vm, total, "vase", 1);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: host REPO\n", stderr);
        return 2;
    }
    KilnError error;
    KilnRepo *repo = kiln_repo_open(argv[1], &error);
    if (!repo) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }

    Item stock[] = {{"mug", 850}, {"bowl", 1200}, {NULL, 0}};
    bool is_in_line = false;
    KilnVm *vm = kiln_vm_new(repo);
    kiln_vm_bind(vm, "unit_price", unit_price, stock);
    kiln_vm_set_output(vm, indent_output, &is_in_line);
    bool is_done = take_orders(vm, &error);
    if (!is_done)
        fprintf(stderr, "%s\n", error.message);
    kiln_vm_free(vm);
    kiln_repo_close(repo);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
