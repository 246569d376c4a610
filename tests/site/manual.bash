# shellcheck shell=bash
# Takes commands from the manual, so that what is tested is what it says.

# commands_in FILE HEADING [LANGUAGE]: the lines of that section's code blocks, `sh` by default.
commands_in() {
    awk -v heading="$2" -v fence="\`\`\`${3:-sh}" '
        /^```/ { wanted = !inside && $0 == fence; inside = !inside; next }
        !inside && /^#/ { section = substr($0, index($0, " ") + 1) }
        inside && wanted && section == heading' "$KIT/$1" | grep .
}
