/* runtime/lib/strings/increment.c: counting up and down in strings of letters and digits, like an odometer. */
#include "runtime/lib/strings/bytes.h"

static bool check_countable(Vm *vm, const String *string)
{
    size_t length = 0;

    while (byte_is_alphanumeric(string->data[length]))
        length++;
    if (!string->length)
        throw_argument_error(vm, "ValueError", 0, "must not be empty");
    else if (length < string->length)
        throw_argument_error(vm, "ValueError", 0, "must be composed only of alphanumeric ASCII characters");
    return !vm_threw(vm);
}

static char lowest_like(char byte)
{
    return (char)(byte_is_digit(byte) ? '0' : byte < 'a' ? 'A' : 'a');
}

static char highest_like(char byte)
{
    return (char)(byte_is_digit(byte) ? '9' : byte < 'a' ? 'Z' : 'z');
}

/* Adds 1 or -1. Returns whether that carried out of the first place. */
static bool turn(char *places, size_t count, int step)
{
    while (count--) {
        char low = lowest_like(places[count]), high = highest_like(places[count]);
        if (places[count] != (step > 0 ? high : low)) {
            places[count] = (char)(places[count] + step);
            return false;
        }
        places[count] = (char)(step > 0 ? low : high);
    }
    return true;
}

NATIVE(str_increment)
{
    Slice text = string_slice(args[0].string);

    if (!check_countable(vm, args[0].string))
        return VALUE_NULL;
    String *result = string_alloc(vm->cx, text.length + 1);
    char *end = write_slice(result->data, text);
    if (turn(result->data, text.length, 1)) {
        memmove(result->data + 1, result->data, text.length);
        result->data[0] = (char)(result->data[1] == '0' ? '1' : result->data[1]);
        end++;
    }
    return value_written_take(vm, result, end);
}

NATIVE(str_decrement)
{
    Slice text = string_slice(args[0].string);

    if (!check_countable(vm, args[0].string))
        return VALUE_NULL;
    if (text.data[0] == '0' || (text.length == 1 && text.data[0] == lowest_like(text.data[0])))
        return throw_argument_error(vm, "ValueError", 0, "\"%s\" is out of decrement range", text.data);
    String *result = string_alloc(vm->cx, text.length);
    char *end = write_slice(result->data, text);
    if (turn(result->data, text.length, -1) || (result->data[0] == '0' && text.length > 1)) {
        memmove(result->data, result->data + 1, text.length - 1);
        end--;
    }
    return value_written_take(vm, result, end);
}
