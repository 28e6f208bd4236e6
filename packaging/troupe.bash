# Bash completion for troupe. It asks the command's own help, so it knows every flag.

_troupe() {
  local current=${COMP_WORDS[COMP_CWORD]} command=("${COMP_WORDS[0]}") word help subcommands
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ""; do
    help=$("${command[@]}" --help 2>/dev/null)
    subcommands=$(sed -n '/^Subcommands:/I,/^$/s/^  \([a-z][a-z]*\).*/\1/p' <<<"$help")
    if [[ -z $word ]] || ! grep -qxF -- "$word" <<<"$subcommands"; then break; fi
    command+=("$word")
  done
  if [[ $current == -* ]]; then
    subcommands=$(grep -oE -- '--[a-z][a-z-]*' <<<"$help" | sort -u)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$subcommands" -- "$current")
}

complete -o default -F _troupe troupe
