# runtime/vm/stitch/shape.awk: turns gcc's assembly of stencils.c into stencils.
#
# - Each function gets two sections: .hot.KEY up to where it first goes on to the next stencil, and .cold.KEY for the
#   rest. gcc has put the likely path first.
# - No function makes a stack frame. They share one of SPILL_BYTES, which leaving the machine code removes.
#   Nor does any save registers: none is live between two stencils, and stitched_enter saves them all for C.
# - A branch to a lone jump into a hole goes straight to the hole.
#
# A function that does anything else to the stack pointer, or needs constants in memory, is left out.

BEGIN { SPILL_BYTES = 72; key = "" }

function keep(line) { lines[++count] = line }

function finish(    i, label, split_at, first_exit) {
    split_at = first_exit = 0
    for (i = 1; i < count; i++) {
        if (lines[i] ~ /:$/ && lines[i + 1] ~ /^\tjmp\thole_/)
            shortcut[substr(lines[i], 1, length(lines[i]) - 1)] = substr(lines[i + 1], 6)
    }
    for (i = count; i >= 1; i--) {
        label = lines[i]
        if (sub(/^\tj[a-z]+\t/, "", label) && label in shortcut)
            sub(/\.L[0-9]+$/, shortcut[label], lines[i])
        if (lines[i] == "\tjmp\thole_next")
            split_at = i
        if (lines[i] ~ /^\t(ret|jmp\t[^.])/)
            first_exit = i
    }
    if (!split_at)
        split_at = first_exit
    printf "\t.section .hot.%s,\"ax\"\n", key
    for (i = 1; i <= count; i++) {
        print lines[i]
        if (i == split_at)
            printf "\t.section .cold.%s,\"ax\"\n", key
    }
}

/^stencil_[0-9]+:/ { key = substr($1, 9, length($1) - 9); count = 0; unfit = 0; split("", saved); next }
key == "" || /^#/ { next }
/^\t\.size\t/ {
    if (unfit)
        print "stencil " key " is left out, because of:" unfit > "/dev/stderr"
    else
        finish()
    key = ""
    next
}
/^\t(sub|add)q\t\$[0-9]+, %rsp$/ { if (substr($2, 2) + 0 > SPILL_BYTES) unfit = $0; next }
/^\tpushq\t%(rbp|r12|r13)$/ && !saved[$2]++ { next }
/^\tpopq\t%(rbp|r12|r13)$/ { next }
/^\t(push|pop|leave)/ || /, %rsp$/ || /\.LC[0-9]/ || /^\t\./ { unfit = $0; next }
/^\tcall\thole_/ { keep("\tjmp\t" $2); next }
/^\tret/ || (/^\tjmp\t[a-z_]/ && $2 !~ /^hole_/) { keep("\taddq\t$" SPILL_BYTES ", %rsp") }
{ keep($0) }
