# Completes roofcast in fish. The program gives the answers, so this script does not go out of date.
function __roofcast_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l plain (string unescape -- "$typed")
    set -l program (string replace -r '^~/' "$HOME/" -- $words[1])
    set -e words[1]
    set -l answer (printf '%s\0' $words "$plain" | $program completion --answer 2>/dev/null)

    if set -q answer[2]
        printf '%s\n' $answer[2..-1]
    else if contains -- "$answer[1]" files folders
        # Fish's own completion of paths, which a command with none of its own gets.
        set -l paths (complete -C "__roofcast_path $typed")
        test "$answer[1]" = folders; and set paths (string match -- '*/' $paths)
        string join \n -- $paths
    end
end

complete -c roofcast -e
complete -c roofcast -f -a '(__roofcast_complete)'
