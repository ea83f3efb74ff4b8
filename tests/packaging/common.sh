# shellcheck shell=bash
# What the packaging tests share. $work is a folder that goes away with the test.
set -euo pipefail
shopt -s inherit_errexit

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "$(basename "$0"): FAILED: $*" >&2
    exit 1
}

expect_equal() { # WHAT ACTUAL EXPECTED
    [ "$2" = "$3" ] || fail "$1 is \"$2\", not \"$3\""
}

expect_in() { # WHAT TEXT PART
    [[ $2 == *"$3"* ]] || fail "$1 lacks \"$3\""
}

wait_until() { # COMMAND...
    local deadline=$((SECONDS + 60))
    until "$@" &>/dev/null; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.1
    done
}

# Takes its folders from the arguments alone, whatever make was given.
run_installer() { # ACTION BUILD VERSION [NAME=VALUE]...
    env -i PATH="$PATH" "${@:4}" scripts/install "$1" "$2" "$3" >/dev/null
}
