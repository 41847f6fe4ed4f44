# shellcheck shell=bash
# Completion for shotseg. Commands, options and their choices are read from --help.
_shotseg() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words help
    if [ "$COMP_CWORD" = 1 ]; then
        words="$("$1" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p') --help --version"
    else
        # bash makes three words of --option=value.
        if [ "$word" = = ]; then word=""; fi
        if [ "$before" = = ]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi
        help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^  (-., |    )(--[^ ,]+).*/\2/p')
        if [[ $word == -* ]]; then
            words=$(cut -d= -f1 <<<"$help" | tr -d '[')
        else
            words=$(awk -F= -v option="$before" '$1 == option && $2 ~ /\|/ { gsub(/\|/, " ", $2); print $2 }' <<<"$help")
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _shotseg shotseg
