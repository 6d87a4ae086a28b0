// Just enough JSON for a request, so that the bot needs no library.
#include <string.h>

// The text from where a value starts, or NULL for a value that isn't there. Read a number with atoi.
typedef const char *Json;

// How many characters a value has, with its quotes or brackets.
static int json_length(Json value) {
    int length = 0, depth = 0, quoted = 0;
    for (char letter; (letter = value[length]); length++) {
        if (letter == '\\') length++;
        else if (letter == '"') quoted = !quoted;
        else if (quoted) continue;
        else if (depth == 0 && strchr(",: ]}", letter)) break;
        else depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
    }
    return length;
}

static Json json_from(const char *rest) {
    rest += strspn(rest, ",: ");
    return *rest && *rest != ']' && *rest != '}' ? rest : NULL;
}

// These two go through the items of a list; or of an object, each key and then its value.
static Json json_first(Json list) { return list && (*list == '[' || *list == '{') ? json_from(list + 1) : NULL; }
static Json json_next(Json item) { return json_from(item + json_length(item)); }

// Whether a value is this string.
static int json_is(Json value, const char *text) {
    size_t size = strlen(text);
    return value && *value == '"' && strncmp(value + 1, text, size) == 0 && value[size + 1] == '"';
}

// A field of an object.
static Json json_get(Json object, const char *name) {
    for (Json key = json_first(object); key; key = json_next(json_next(key))) {
        if (json_is(key, name)) return json_next(key);
    }
    return NULL;
}
