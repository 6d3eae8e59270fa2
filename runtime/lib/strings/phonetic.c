/* runtime/lib/strings/phonetic.c: soundex, and Lawrence Philips's metaphone with PHP's variations. */
#include "runtime/lib/strings/bytes.h"

NATIVE(soundex)
{
    /* A vowel (0) parts two equal codes; H and W (-) do not. */
    static const char codes[] = "0123012-02245501262301-202";
    Slice text = string_slice(args[0].string);
    char key[] = "0000", previous = '\0';
    size_t length = 0;

    for (size_t i = 0; i < text.length && length < sizeof key - 1; i++) {
        if (!byte_is_letter(text.data[i]))
            continue;
        char letter = ascii_upper(text.data[i]), code = codes[letter - 'A'];
        if (!length)
            key[length++] = letter;
        else if (code > '0' && code != previous)
            key[length++] = code;
        if (code != '-')
            previous = code;
    }
    return value_text(vm->cx, (Slice){key, text.length ? sizeof key - 1 : 0});
}

/* A place in an upper-case text that a NUL byte ends. */
typedef struct Place {
    const char *start, *at;
} Place;

/* What the letter at a place sounds like, and how many of the letters after it are part of that. */
typedef struct Sound {
    const char *code;
    size_t extra;
} Sound;

static bool is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static bool is_vowel(char letter)
{
    return is_one_of(letter, "AEIOU");
}

static bool softens(char letter)
{
    return is_one_of(letter, "EIY");
}

static char before(Place place, ptrdiff_t distance)
{
    return (char)(place.at - place.start >= distance ? place.at[-distance] : '\0');
}

static bool followed_by(Place place, const char *letters)
{
    return strncmp(place.at + 1, letters, strlen(letters)) == 0;
}

static Sound sound_of_c(Place place)
{
    if (place.at[1] == 'H')
        return (Sound){"X", 1};
    if (!softens(place.at[1]))
        return (Sound){"K", 0};
    return (Sound){followed_by(place, "IA") ? "X" : before(place, 1) == 'S' ? "" : "S", 1};
}

static Sound sound_of_g(Place place)
{
    if (place.at[1] == 'H')
        return is_one_of(before(place, 3), "BDH") || before(place, 4) == 'H' ? (Sound){"", 0} : (Sound){"F", 1};
    if (place.at[1] == 'N') {
        bool is_silent = !byte_is_letter(place.at[2]) || (followed_by(place, "NED") && !byte_is_letter(place.at[4]));
        return (Sound){is_silent ? "" : "K", 0};
    }
    return (Sound){softens(place.at[1]) && before(place, 1) != 'G' ? "J" : "K", 0};
}

static Sound sound_of_s_or_t(Place place)
{
    if (followed_by(place, "IO") || followed_by(place, "IA"))
        return (Sound){"X", 0};
    if (*place.at == 'S')
        return place.at[1] == 'H' ? (Sound){"X", 1} : followed_by(place, "CHW") ? (Sound){"X", 2} : (Sound){"S", 0};
    if (place.at[1] == 'H')
        return (Sound){"0", 1};
    return (Sound){followed_by(place, "CH") ? "" : "T", 0};
}

static Sound sound_at(Place place)
{
    /* The sounds of A to Z where no rule below says otherwise. */
    static const char plain[][3] = {"",  "B", "",  "T", "",  "F", "", "H", "",  "J", "K",  "L", "M",
                                    "N", "",  "P", "K", "R", "",  "", "",  "F", "W", "KS", "Y", "S"};
    char letter = *place.at, next = place.at[1], previous = before(place, 1);
    Sound usual = {plain[letter - 'A'], 0}, silent = {"", 0};

    switch (letter) {
    case 'B': return previous == 'M' && !byte_is_letter(next) ? silent : usual;
    case 'C': return sound_of_c(place);
    case 'D': return next == 'G' && softens(place.at[2]) ? (Sound){"J", 1} : usual;
    case 'G': return sound_of_g(place);
    case 'H': return is_vowel(next) && !is_one_of(previous, "CGPST") ? usual : silent;
    case 'K': return previous == 'C' ? silent : usual;
    case 'P': return next == 'H' ? (Sound){"F", 0} : usual;
    case 'S':
    case 'T': return sound_of_s_or_t(place);
    case 'W':
    case 'Y': return is_vowel(next) ? usual : silent;
    default: return usual;
    }
}

/* The first letter has rules of its own. Returns how many letters they have dealt with. */
static size_t append_initial(StringBuilder *out, const char *word)
{
    if ((word[0] == 'A' && word[1] == 'E') || (is_one_of(word[0], "GKP") && word[1] == 'N') ||
        (word[0] == 'W' && word[1] == 'R')) {
        builder_append_byte(out, word[1]);
        return 2;
    }
    if (word[0] == 'W' && (word[1] == 'H' || is_vowel(word[1]))) {
        builder_append_byte(out, 'W');
        return 2;
    }
    if (word[0] != 'X' && !is_vowel(word[0]))
        return 0;
    builder_append_byte(out, (char)(word[0] == 'X' ? 'S' : word[0]));
    return 1;
}

NATIVE(metaphone)
{
    if (args[1].integer < 0)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to 0");
    size_t limit = args[1].integer ? (size_t)args[1].integer : SIZE_MAX;
    String *upper = string_upper(vm->cx, args[0].string);
    Place place = {upper->data, upper->data};
    StringBuilder out = {.cx = vm->cx};

    while (*place.at && !byte_is_letter(*place.at))
        place.at++;
    for (place.at += append_initial(&out, place.at); *place.at && out.length < limit; place.at++) {
        if (!byte_is_letter(*place.at) || (*place.at == before(place, 1) && *place.at != 'C'))
            continue;
        Sound sound = sound_at(place);
        builder_append(&out, slice_of(sound.code));
        place.at += sound.extra;
    }
    string_release(vm->cx, upper);
    return value_string(builder_finish(&out));
}
