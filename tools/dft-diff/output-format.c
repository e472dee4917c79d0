#include "tools/dft-diff/output-format.h"

#include <strings.h>

const struct format output_formats[] = {
	[FORMAT_TABLE] = { "txt" },
	[FORMAT_JSON] = { "json", export_json, NEEDS_PERCENTILES, .is_data = true },
	[FORMAT_CSV] = { "csv", export_csv, .is_data = true },
	[FORMAT_MARKDOWN] = { "md,markdown", export_markdown },
	[FORMAT_HTML] = { "html,htm", export_html, NEEDS_STACKS },
	[FORMAT_SVG] = { "svg", export_svg, NEEDS_STACKS },
	[FORMAT_FOLDED] = { "folded,collapsed", export_folded, NEEDS_STACKS },
	[FORMAT_ARROW] = { "arrow,feather", export_arrow, .is_data = true },
};

/* --format decides for a single output, and wherever the extension does not. */
enum output_format format_of(const struct arguments *args, const char *path)
{
	const char *dot = strrchr(basename(path), '.');
	struct span extension;

	if (args->format != FORMAT_UNSET && args->outputs.nr <= 1)
		return args->format;
	for (size_t format = 0; dot && format < ARRAY_SIZE(output_formats); format++)
		for (struct span rest = span_of(output_formats[format].extensions);
		     span_next(&rest, ',', &extension);)
			if (strlen(dot + 1) == extension.len &&
			    !strncasecmp(dot + 1, extension.at, extension.len))
				return format;
	return args->format == FORMAT_UNSET && !strcmp(path, STANDARD_OUTPUT) ? FORMAT_TABLE
									      : args->format;
}

bool outputs_include(const struct arguments *args, enum output_format format)
{
	array_for_each(path, &args->outputs)
		if (format_of(args, *path) == format)
			return true;
	return !args->outputs.nr && format_of(args, STANDARD_OUTPUT) == format;
}

enum needs outputs_needs(const struct arguments *args)
{
	enum needs needs = 0;

	for (size_t format = 0; format < ARRAY_SIZE(output_formats); format++)
		if (outputs_include(args, format))
			needs |= output_formats[format].needs;
	return needs;
}

static int check_formats_of_pairs(const struct arguments *args, struct error *err)
{
	for (size_t format = 0; format < ARRAY_SIZE(output_formats); format++)
		if (format != FORMAT_TABLE && format != FORMAT_JSON &&
		    outputs_include(args, format))
			return error_set(err, "--pairs can be written only as text or as JSON");
	if (args->separator)
		return error_set(err, "--field-separator cannot show --pairs; use --format json");
	return 0;
}

static int check_formats_of_causes(const struct arguments *args, struct error *err)
{
	if (args->pairs)
		return error_set(err, "--why and --pairs each take the table's place; choose one");
	if (args->separator || outputs_include(args, FORMAT_CSV) ||
	    outputs_include(args, FORMAT_ARROW) || outputs_include(args, FORMAT_SVG) ||
	    outputs_include(args, FORMAT_FOLDED))
		return error_set(err, "--why can be written only as text, JSON, Markdown or HTML");
	return 0;
}

int outputs_check_formats(const struct arguments *args, struct error *err)
{
	array_for_each(path, &args->outputs)
		if (format_of(args, *path) == FORMAT_UNSET)
			return error_set(
				err,
				"--output: '%s' names no format; give --format, or end it in "
				".txt, .json, .csv, .md, .html, .svg, .folded or .arrow",
				*path);
	if (args->why)
		return check_formats_of_causes(args, err);
	return args->pairs ? check_formats_of_pairs(args, err) : 0;
}
