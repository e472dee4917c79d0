#compdef dft-diff dft-record dft-summarize
# It reads the flags, columns and keys from --help, so it knows those of whichever release is
# installed.

setopt localoptions extendedglob
local program=${words[1]/#\~/$HOME} line help action
local diff=${program%dft-*}dft-diff
local -a lines specs match mbegin mend
local -i i dashes=${words[(i)--]}

# Completes a list, which may start with +, of the names in these paragraphs of the help.
_dft_names() {
	local title
	local -a names

	for title; do
		names+=(${=$($diff --help 2>/dev/null | sed -n "/^$title:\$/,/^\$/{/^ /p}" | sed 's/,//g; s/args\.X/args./')})
	done
	compset -P '(*,|+)'
	compadd -q -S , -a names
}

if [[ $program == *dft-record ]] && ((dashes < CURRENT)); then
	program=$diff
	shift $((dashes - 1)) words
	((CURRENT -= dashes - 1))
fi

lines=("${(@f)$($program --help 2>/dev/null)}")
for ((i = 1; i <= $#lines; i++)); do
	[[ $lines[i] =~ '^  (    |(-.), )(--[a-z-]+)( ([^ ]+))? *(.*)$' ]] || continue
	help=$match[6]
	while [[ $lines[i+1] == '        '* ]]; do
		help+=" ${lines[++i]##[ ]#}"
	done
	help=${${help# }//(#m)[][]/\\$MATCH}

	case $match[3]:$match[5] in
	--(columns|compute):*) action="{_dft_names 'Column names'}" ;;
	--(sort|split|group-by|zoom):*) action='{_dft_names Keys}' ;;
	--order-by:*) action="{_dft_names 'Column names' Keys}" ;;
	--input-format:*) action="{_dft_names 'Input formats'}" ;;
	--fail-on:*) action='_sequence compadd - worse changed total wall memory unclear' ;;
	--call-graph:*) action='(fp dwarf lbr)' ;;
	*:(FILE|DIR|PATH)) action=_files ;;
	*) action="(${(j: :)${(@M)${(@s:|:)match[5]}:#[a-z]##}})" ;;
	esac
	action=${match[5]:+:${match[5]//:/\\:}:$action}
	specs+=("*$match[3]${action:+=}[$help]$action" ${match[2]:+"*$match[2]${action:++}[$help]$action"})
done
_arguments -s $specs '*:run:_files'
