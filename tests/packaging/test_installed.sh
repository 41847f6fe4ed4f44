# The installed command, its man pages and its completion, with the source and the build gone.
source "$SHOTSEG_SOURCE/tests/packaging/common.sh"
PATH=$prefix/bin:$PATH

segments shotseg
exits 0 shotseg storyboard film.mp4 -o board
[ -s board/index.html ] || fail "no storyboard"

export MANPATH=$prefix/share/man MANWIDTH=200
man shotseg >page
for command in detect batch split; do
    grep -q "shotseg-$command" page || fail "the man page does not lead to $command"
    LC_ALL=C man "shotseg-$command" >command-page
    for option in $(shotseg $command --help | grep -oE -- '--[a-z-]+'); do
        grep -qF -- "$option" command-page || fail "$option is not in the man page of $command"
    done
done

source "$prefix/share/bash-completion/completions/shotseg"
# shellcheck disable=SC2034 # the completion function reads them
offers() {
    COMP_WORDS=(shotseg "$@") COMP_CWORD=$#
    _shotseg shotseg
    echo "${COMPREPLY[*]}"
}
equal "$(offers ba)" batch "commands"
equal "$(offers batch --sh)" --shard "options"
equal "$(offers detect --backend '')" 'auto cuda omp' "choices"
equal "$(offers detect --backend =)" 'auto cuda omp' "choices after ="
equal "$(offers detect --backend = c)" cuda "a begun choice"
equal "$(offers detect film)" '' "file names, which are left to the shell"
