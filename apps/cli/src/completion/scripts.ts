/**
 * Each script passes the words up to the cursor to `repohub complete`, which answers with a word, a
 * tab and its meaning on each line. So a saved script stays right after an upgrade.
 */

export type Shell = 'bash' | 'zsh' | 'fish';

const BASH = `_repohub() {
  local words word meaning line=\${COMP_LINE:0:COMP_POINT}
  # COMP_WORDS would be cut at each = and : as well.
  read -a words <<< "$line"
  [[ $line == *[[:space:]] ]] && words+=('')
  COMPREPLY=()
  while read -r word meaning; do
    COMPREPLY+=("\${word#*=}")
  done < <(repohub complete -- "\${words[@]:1}" 2>/dev/null)
}
complete -o default -F _repohub repohub`;

const ZSH = `#compdef repohub
_repohub() {
  local -a found
  found=(\${(f)"$(repohub complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then
    found=("\${(@)found/$'\\t'/:}")
    found=("\${(@)found%:}")
    _describe repohub found
  else
    compset -P '--*='
    _files
  fi
}
# From a folder of fpath, this file is itself the body of the function.
if [[ $funcstack[1] == _repohub ]]; then _repohub; else compdef _repohub repohub; fi`;

const FISH = `function __repohub_complete
  set -l words (commandline -opc)
  set -e words[1]
  set -l typed (commandline -ct)
  set -l found (repohub complete -- $words "$typed" 2>/dev/null)
  if set -q found[1]
    printf '%s\\n' $found
  else
    __fish_complete_path "$typed"
  end
end
complete -c repohub -f -a '(__repohub_complete)'`;

export const SCRIPTS: Record<Shell, string> = { bash: BASH, zsh: ZSH, fish: FISH };
