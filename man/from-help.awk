# Makes a manual page. The first file is what a command prints for --help, and the second a template, whose lines
# %synopsis% and %options% it fills in. So each option is described in one place.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

BEGIN {
    synopsis = ""
    options = ""
    part = "usage"
}

FNR < NR {
    if ($0 == "%synopsis%")
        printf ".nf\n%s.fi\n", synopsis
    else if ($0 == "%options%")
        printf "%s", options
    else
        print
    next
}

part == "usage" && /^(Usage:|      ) / {
    synopsis = synopsis escaped(substr($0, length("Usage: ") + 1)) "\n"
    next
}

{
    part = "prose"
}

/^Options.*:$/ {
    options = options ".SS " substr($0, 1, length($0) - 1) "\n"
}

# Two spaces part an option from its meaning, which may also start on the next line.
/^  -/ {
    line = substr($0, 3)
    gap = index(line "  ", "  ")
    options = options ".TP\n\\fB" escaped(substr(line, 1, gap - 1)) "\\fR\n"
    $0 = "   " substr(line, gap)
}

/^   +[^ ]/ {
    sub(/^ +/, "")
    options = options escaped($0) "\n"
}
