# shellcheck shell=bash
# Commands and options come from `ibguard --help`, so that they match the installed version.

_ibguard() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$1" --help | sed -n '/^subcommands:/I,$s/^  \([a-z]\+\) .*/\1/p')"
    elif [ "$before" = --format ]; then
        choices="table json csv html prometheus"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE '^ +(-., *)?--[a-z-]+' | grep -oe '--.*')
    else
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _ibguard ibguard
