# Completion for stackgrade, from `stackgrade manual --format bash`.
_stackgrade_exercises() {
  stackgrade show --format ids 2>/dev/null
}

_stackgrade() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local options='' words='' word
  COMPREPLY=()
  # Bash splits --format=json into three words.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if ((COMP_CWORD == 1)); then
    words='--help --version@NAMES@'
  else
    case ${COMP_WORDS[1]} in
@CASES@
    esac
  fi
  [[ -n $words || $current != -* ]] || words=$options
  # Not compgen -W, which would expand what it finds in an exercise's id.
  while read -r -d ' ' word; do
    [[ -z $word || $word != "$current"* ]] || COMPREPLY+=("$word")
  done <<<"${words//$'\n'/ } "
}

complete -o default -F _stackgrade stackgrade
