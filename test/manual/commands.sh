# Runs the commands that the manual shows, and follows its links. For test/run-commands.
# The C listings are test/check-installation's, and those of kasm.md are in test/inspect/commands.sh.
# shellcheck shell=bash disable=SC2016,SC2154 # The dollars in single quotes are PHP's, and $root is the runner's.

# The files that the pages take for granted.
sample_project() {
    cp -r --no-preserve=mode "$root"/examples/shop/* .
    mkdir -p bin build templates vendor
    cp main.php app.php
    cp main.php script.php
    script bin/app 'require __DIR__ . "/../main.php";'
    script greet.php ''
    ln -s "$root/test" test
    echo text >templates/page.html
    ln -s "$(command -v kiln)" "$(command -v kiln-run)" build
    kiln build --quiet app.php src -o app.kiln
    cp app.kiln a.kiln
}

# Tools that the tests do not depend on are left off the end of a pipe.
succeeds() {
    local command=$1
    [[ ! $command =~ \|\ (flamegraph\.pl|jq) ]] || command -v "${BASH_REMATCH[1]}" >/dev/null || command=${command%%|*}
    expect 0 bash -o pipefail -c "$command"
}

# Directories, sizes and addresses differ from one machine to the next.
in_general() {
    sed -E 's,/[^ :(]*/,/,g; s/[0-9]+ bytes/N bytes/g; s/0x[0-9a-f]+/ADDRESS/g'
}

# An address in a command stands for the first in the file named log.
prints() {
    local command=$1
    [[ ! $command =~ 0x[0-9a-f]+ ]] || command=${command/${BASH_REMATCH[0]}/$(grep -om1 '0x[0-9a-f]*' log)}
    bash -c "$command" </dev/null 2>&1 | in_general >printed
    if in_general | grep -vxFf printed; then
        echo "are not printed by: $1" && cat printed && false
    fi
}

test_manual_commands_work() {
    local page
    for page in "$root/README.md" "$root"/docs/*.md; do
        [[ $page != */@(contributing|performance).md ]] || continue
        awk -f "$root/test/manual/steps.awk" "$page" >steps
        [[ -s steps ]] || continue
        mkdir "$(basename "$page")"
        (
            cd "$(basename "$page")" || exit
            sample_project
            # shellcheck source=/dev/null
            source ../steps
        )
    done
    [[ -e shipping.md/app && -e startup.md/printed ]]
}

test_manual_links_lead_somewhere() {
    local page link target
    for page in "$root"/*.md "$root"/docs/*.md; do
        while read -r link; do
            target=${link%%#*}
            target=$(dirname "$page")/${target:-$(basename "$page")}
            [[ -e $target ]] || echo "$page: $link"
            [[ $link != *'#'* ]] || sed -n 's/^##* //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' |
                grep -x -- "${link#*#}" >/dev/null || echo "$page: $link"
        done < <(grep -oE '\]\([^):]+\)' "$page" | tr -d ']()')
    done >broken
    diff -u /dev/null broken
}
