#compdef roofcast
# Completes roofcast in zsh. The program gives the answers, so this script does not go out of date.
_roofcast() {
  local -a answer whole unfinished
  local line word program=${(Q)words[1]}
  answer=("${(@f)$(printf '%s\0' "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" |
    "${program/#\~\//$HOME/}" completion --answer 2>/dev/null)}")

  # Show only what follows the last settled part of a dotted key.
  local typed=${(Q)PREFIX}
  compset -P '*[=,]'
  [[ $typed == *=* || $answer[2] != *[.=]$'\t'* ]] || compset -P '*.'
  local kept=$((${#typed} - ${#${(Q)PREFIX}}))
  for line in "${(@)answer[2,-1]}"; do
    word=${${line%%$'\t'*}[kept+1,-1]}
    line=${word//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}
    if [[ $word == *[.=] ]]; then unfinished+=("$line"); else whole+=("$line"); fi
  done

  if (( $#whole + $#unfinished )); then
    _describe roofcast whole -- unfinished -S ''
  elif [[ $answer[1] == files ]]; then
    _files
  elif [[ $answer[1] == folders ]]; then
    _files -/
  fi
}

if [[ $funcstack[1] == _roofcast ]]; then _roofcast "$@"; else compdef _roofcast roofcast; fi
