#!/bin/bash
# The manual pages and completion know every command, option, key and function in the sources.
# Usage: manual_test.sh BUILD
. tests/packaging/common.sh
build=$(realpath "$1")
PATH=$build:$PATH
. deploy/completion/fogctl.bash

names() { # PATTERN FILE...: what follows \K in each match
    grep -ohP "$@" || fail "nothing in ${*:2} matches $1"
}

page_has() { # PAGE PREFIX NAME...
    local text name
    text=$(LC_ALL=C MANWIDTH=200 man --nh --nj -l "$build/man/$1")
    for name in "${@:3}"; do
        grep -qwF -e "$2$name" <<<"$text" || fail "the manual page $1 lacks \"$2$name\""
    done
}

bash_offers() { # WORD...: the last is the one being typed
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _fog "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    echo " ${COMPREPLY[*]} "
}

zsh_offers() {
    zsh -f tests/packaging/complete.zsh "$work" "$*"
}

getopt_row='\{"\K[a-z-]+(?=", \w+_argument)'
commands=$(names '^    \{"\K[a-z-]+(?=", command_)' tools/fogctl/command.c)
fogctl_options=$(names '\[OPTION_\w+\] = \{"\K[a-z-]+' tools/fogctl/option_specs.c)
fogd_options=$(names "$getopt_row" server/daemon/options.c)
fogload_options=$(names "$getopt_row" tools/fogload/settings.c)
keys=$(names '\{(\.name = )?"\K[a-z_]+(?=", (\.read = )?\w*read_)' server/formats/config*.c)
settings=$(names '^    \{"\K[a-z_]+(?=", FIELD)' server/weather/air.c)
functions=$(names '^FOG_API [^(]*\b\Kfog_\w+(?=\()' tools/client/c/fog.h)

# shellcheck disable=SC2086 # One word a name.
{
    page_has fogctl.1 'fogctl ' $commands
    page_has fogctl.1 -- $fogctl_options
    page_has fogd.8 -- $fogd_options
    page_has fogload.1 -- $fogload_options
    page_has fogd.ini.5 '' $keys $settings
    page_has libfog.3 '' $functions
}

offers_all() { # PREFIX NAMES WORD...
    local offered name
    offered=$("${shell}_offers" "${@:3}")
    for name in $2; do
        expect_in "$shell's completion of \"${*:3}\"" "$offered" " $1$name "
    done
}

cp deploy/completion/fogctl.zsh "$work/_fogctl"
for shell in bash zsh; do
    offers_all '' "$commands" fogctl ''
    offers_all '' status fogctl --data show ''
    offers_all -- "$fogd_options" fogd --
    offers_all -- "$fogload_options" fogload --
    offers_all -- 'scene format output json' fogctl --json export 1 --
    offers_all '' 'raw snapshot texture minimap' fogctl export 1 --format ''
    offers_all '' 'snapshot token' fogctl rotate ''
    offers_all '' 'open shut' fogctl door ''
    offers_all '' Makefile fogctl ingest ''
    offers_all '' Makefile fogd --config ''
done
echo "$0: passed"
