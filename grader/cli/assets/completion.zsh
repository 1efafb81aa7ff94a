#compdef stackgrade
# Completion for stackgrade, from `stackgrade manual --format zsh`.

_stackgrade_exercises() {
  local -a ids
  ids=(${(f)"$(stackgrade show --format ids 2>/dev/null)"})
  compadd -a ids
}

if (( CURRENT == 2 )); then
  local -a names
  names=(@NAMES@)
  _describe command names
else
  shift words
  (( CURRENT-- ))
  case $words[1] in
@CASES@
  esac
fi
