# shellcheck shell=bash
# Completes fogctl, fogd and fogload from what their --help prints, so it is never out of date.

# Prints the help's line for an option, if that option takes a value.
_fog_value_line() {
    grep -E -e "^  (-., )?$2(, --[a-z-]+)? [A-Z]" <<<"$1"
}

_fog_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "$current")
}

# $1 is an option's line of help, or the line of usage.
_fog_offer_value() {
    local choices=': (([a-z0-9-]+, )*[a-z0-9-]+) or ([a-z0-9-]+)$'
    if [[ $1 =~ $choices ]]; then
        _fog_offer -W "${BASH_REMATCH[1]//,/} ${BASH_REMATCH[3]}"
    elif [[ $1 == Usage:*'|'* ]]; then
        choices=$(grep -oE '[^][ ]*[|][^][ ]*' <<<"$1")
        _fog_offer -W "${choices//|/ }"
    elif [[ $1 =~ FILE|PATH ]]; then
        compopt -o filenames 2>/dev/null
        _fog_offer -f
    elif [[ $1 == *DIR* ]]; then
        compopt -o filenames 2>/dev/null
        _fog_offer -d
    fi
}

_fog() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 help commands command='' line i
    COMPREPLY=()
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    help=$("$program" --help 2>/dev/null) || return
    commands=$(sed -n '/^Commands/,/^$/s/^  \([a-z-]*\) .*/\1/p' <<<"$help")
    for ((i = 1; i < COMP_CWORD; i++)); do
        if [[ -n $commands ]] && grep -qxF -e "${COMP_WORDS[i]}" <<<"$commands" &&
            ! _fog_value_line "$help" "${COMP_WORDS[i - 1]}" &>/dev/null; then
            command=${COMP_WORDS[i]}
            help=$("$program" help "$command")
            break
        fi
    done

    if [[ $previous == -* ]] && line=$(_fog_value_line "$help" "$previous" 2>/dev/null); then
        _fog_offer_value "$line"
    elif [[ $current == -* || -z $commands ]]; then
        _fog_offer -W "$(grep -oE '^  (-[-a-z]+, )*--[a-z-]+' <<<"$help" | grep -oE -e '--[a-z-]+')"
    elif [[ -z $command || $command == help ]]; then
        _fog_offer -W "$commands"
    else
        line=${help%%$'\n'*}
        line=${line% \[OPTION*}
        _fog_offer_value "${line%% -*}"
    fi
}

complete -F _fog fogctl fogd fogload
