# Turns the commands that a page of the manual shows into a script for test/manual/commands.sh.
#
# In an indented block, a line is a command if it starts with "$ ", or with one of Kiln's commands and is no synopsis.
# The lines after a "$ " command are among what it prints, but those after "$ cat FILE" are that file.

function finish() {
    if (in_transcript)
        print "END_OF_TEXT"
    in_transcript = 0
}

function quoted(text) {
    gsub(/'/, "'\\''", text)
    return "'" text "'"
}

BEGIN { in_transcript = in_fence = 0 }
/^```/ { in_fence = !in_fence }
in_fence || !/^    / { finish(); next }
{ line = substr($0, 5) }

line ~ /^\$ / {
    finish()
    line = substr(line, 3)
    print (line ~ /^cat / ? "cat >" substr(line, 5) : "prints " quoted(line)) " <<'END_OF_TEXT'"
    in_transcript = 1
    next
}
in_transcript { print line; next }
line ~ /^((build\/)?kiln(-run)? |\.\/app )/ && line !~ / \[-/ { print "succeeds " quoted(line) }

END { finish() }
