# runtime/vm/compiled/prelude.awk: joins a header and all of Kiln's that it includes into the text that generated C
# starts with, so that building native code needs no installed headers.
#
#     awk -f prelude.awk ROOT HEADER PRELUDE IMPORTS DEPENDS
#
# It writes the last three. IMPORTS lists what the text declares and uses but does not define. DEPENDS is for make.

function include(name,    line, path, lines, count, i) {
    if (name ~ /\.h$/ && name in included)
        return
    included[name] = 1
    path = root "/" name
    count = 0
    while ((getline line <path) > 0)
        lines[++count] = line
    close(path)
    for (i = 1; i <= count; i++) {
        line = lines[i]
        if (line ~ /^#include "/)
            include(substr(line, 11, length(line) - 11))
        else if (line != "#pragma once")
            take(line)
    }
}

function take(line,    name) {
    print line >prelude
    if (line ~ /^ *(\/\*|\* |\*\/)/)
        return
    name = declared_name(line)
    if (name != "") {
        if (!(name in declared))
            order[++declared_count] = name
        declared[name] = 1
        return
    }
    while (match(line, /[A-Za-z_][A-Za-z0-9_]*/)) {
        # A member is not a use.
        if (RSTART == 1 || substr(line, RSTART - 1, 1) !~ /[.>]/)
            used[substr(line, RSTART, RLENGTH)] = 1
        line = substr(line, RSTART + RLENGTH)
    }
}

function declared_name(line) {
    if (line ~ /^extern [^(]*;$/ && line !~ /_register;/ && match(line, /[a-z_0-9]+(\[|;)/))
        return substr(line, RSTART, RLENGTH - 1)
    if (line ~ /^[A-Za-z_][A-Za-z_0-9 ]* \**[a-z_0-9]+\(/ && line !~ /^(static|typedef|register|extern|ALWAYS_INLINE) /) {
        match(line, /[a-z_0-9]+\(/)
        return substr(line, RSTART, RLENGTH - 1)
    }
    return ""
}

BEGIN {
    if (ARGC != 6)
        exit
    root = ARGV[1]
    prelude = ARGV[3]
    imports = ARGV[4]
    depends = ARGV[5]
    split("", included)
    split("", declared)
    split("", used)
    declared_count = 0
    include(ARGV[2])
    for (position = 1; position <= declared_count; position++) {
        if (order[position] in used)
            print "IMPORT(" order[position] ")" >imports
    }
    for (file in included)
        print prelude ": " root "/" file "\n" root "/" file ":" >depends
    close(prelude)
    close(imports)
    close(depends)
}
