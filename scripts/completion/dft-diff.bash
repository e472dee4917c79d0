# shellcheck shell=bash
# Bash completion for dft-diff, dft-record and dft-summarize. It reads the flags, columns and keys
# from --help, so it knows those of whichever release is installed.

# PROGRAM: a line "--flag -f ARGUMENT" for each flag, with "-" where it has no letter.
_dft_flags() {
	"$1" --help 2>/dev/null |
		sed -nE 's/^  (    |(-.), )(--[a-z-]+)( [^ ]+)?.*/\3 -\2\4/p' | sed 's/ --/ -/'
}

# PROGRAM TITLE: the names in that paragraph of dft-diff's help.
_dft_names() {
	"$1" --help 2>/dev/null | sed -n "/^$2:\$/,/^\$/{/^ /p}" | sed 's/,//g; s/args\.X/args./'
}

# PROGRAM FLAG ARGUMENT: the values that it takes, if they are few.
_dft_values() {
	local diff=${1%dft-*}dft-diff

	case $2 in
	--columns | --compute) _dft_names "$diff" 'Column names' ;;
	--sort | --split | --group-by | --zoom) _dft_names "$diff" Keys ;;
	--order-by) _dft_names "$diff" 'Column names' && _dft_names "$diff" Keys ;;
	--input-format) _dft_names "$diff" 'Input formats' ;;
	--fail-on) echo worse changed total wall memory unclear ;;
	--call-graph) echo fp dwarf lbr ;;
	*) tr '|' '\n' <<<"$3" | grep -x '[a-z]*' ;;
	esac
}

_dft_complete() {
	local program=${1/#\~/$HOME} word=$2 previous flag letter argument head

	if [[ $program == *dft-record && " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
		program=${program%record}diff
	fi
	# Bash makes three words of --flag=value, and of wdiff:1,2.
	local at=$((COMP_CWORD - 1))
	while [[ ${COMP_WORDS[at]} == : ]] && ((at > 2)); do ((at -= 2)); done
	[[ ${COMP_WORDS[at]} == = ]] && ((at--))
	previous=${COMP_WORDS[at]}
	[[ $previous == -[!-]?* ]] && previous=-${previous: -1}
	[[ $word == = ]] && word=

	while read -r flag letter argument; do
		[[ $argument && ($previous == "$flag" || $previous == "${letter/%-/$flag}") ]] || continue
		[[ $word =~ ^(.*,|\+)? ]] && head=${BASH_REMATCH[1]}
		mapfile -t COMPREPLY < <(compgen -P "$head" \
			-W "$(_dft_values "$program" "$flag" "$argument")" -- "${word#"$head"}")
		[[ $argument == FILE || $argument == DIR || $argument == PATH ]] || compopt +o default
		return
	done < <(_dft_flags "$program")

	COMPREPLY=()
	if [[ $word == -* ]]; then
		mapfile -t COMPREPLY < <(compgen -W "$(_dft_flags "$program" | cut -d' ' -f1)" -- "$word")
	fi
}

complete -o default -F _dft_complete dft-diff dft-record dft-summarize
