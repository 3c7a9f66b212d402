# shellcheck shell=bash
# Completes roofcast in bash. The program gives the answers, so this script does not go out of date.
_roofcast() {
  # Bash cuts words at = : and @, so join those that no space parts.
  local line=${COMP_LINE:0:COMP_POINT} piece words=() last=-1
  for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    if [[ $last -lt 0 || $line == [[:space:]]* ]]; then words[++last]=""; fi
    line=${line#"${line%%[![:space:]]*}"}
    words[last]+=${line:0:${#piece}}
    line=${line:${#piece}}
  done
  words=("${words[@]//[\"\'\\]/}")

  # An answer is the whole word, of which bash replaces only the end, $2.
  local kept=$((${#words[last]} - ${#2})) paths="" word
  COMPREPLY=()
  {
    read -r paths
    while IFS=$'\t' read -r word _; do COMPREPLY+=("${word:kept}"); done
  } < <(printf '%s\0' "${words[@]:1}" | "${1/#\~\//$HOME/}" completion --answer 2>/dev/null)

  case $paths in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
  esac
  if [[ ${#COMPREPLY[@]} -eq 1 && ${COMPREPLY[0]} == *[.=] ]]; then compopt -o nospace; fi
}
complete -F _roofcast roofcast
