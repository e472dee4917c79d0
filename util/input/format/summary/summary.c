#include "util/input/format/summary/summary.h"

#include "util/base/alloc.h"
#include "util/input/format/summary/body.h"
#include "util/input/formats.h"

#include <stdio.h>
#include <zlib.h>

#define NEWEST_VERSION 2
#define DEFLATE_BEST_RATIO 1032
#define DAMAGED "the summary is cut short or damaged; copy it or make it again"

/* Other readers regroup their rows by the key or by the other side, which a summary fixes. */
static const struct reader *const origins[] = {
	&reader_dftracer, &reader_chrome, &reader_perf_data, &reader_perf_script, &reader_folded,
};

static const struct reader *find_origin(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(origins); i++)
		if (!strcmp(origins[i]->name, name))
			return origins[i];
	return NULL;
}

int summary_check_origin(const struct reader *origin, struct error *err)
{
	struct strbuf names = { 0 };

	if (find_origin(origin->name))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(origins); i++)
		strbuf_add_item(&names, origins[i]->name);
	error_format(err, "a summary cannot stand for %s input, only for %s; keep the file itself",
		     origin->name, strbuf_str(&names));
	strbuf_release(&names);
	return -1;
}

void summary_list_keys(const struct summary_header *header, struct strbuf *out)
{
	for (size_t i = 0; i < header->key.nr; i++)
		strbuf_addf(out, "%s%s", i ? "," : "", header->key.fields[i].name);
}

static void put_header(struct strbuf *out, const struct summary_header *header, uint64_t version)
{
	struct strbuf keys = { 0 };

	summary_list_keys(header, &keys);
	strbuf_addstr(out, SUMMARY_MAGIC);
	wire_put_word(out, version);
	wire_put_string(out, header->origin->name);
	wire_put_text(out, strbuf_span(&keys));
	wire_put_string(out, header->unit);
	wire_put_word(out, header->stacks);
	strbuf_release(&keys);
}

void summary_put_header(struct strbuf *out, const struct summary_header *header)
{
	put_header(out, header, NEWEST_VERSION);
}

int summary_take_header(struct summary_header *header, struct cursor *in, struct error *err)
{
	if (!span_is(take_bytes(in, strlen(SUMMARY_MAGIC)), SUMMARY_MAGIC))
		return error_set(err, "it does not start as a summary does");
	uint64_t version = wire_word(in);

	if (version > NEWEST_VERSION)
		return error_set(err,
				 "the summary has format version %ju, and this program reads up "
				 "to %d; use a newer dft-diff",
				 (uintmax_t)version, NEWEST_VERSION);
	*header = (struct summary_header){ .origin = find_origin(wire_text(in).at) };
	struct span keys = wire_text(in), unit = wire_text(in);

	header->stacks = wire_at_most(in, 1);
	if (in->overrun || !version || !header->origin || unit.len >= sizeof(header->unit) ||
	    key_layout_add(&header->key, keys.at, header->origin->fields, err) < 0)
		return error_set(err, DAMAGED);
	snprintf(header->unit, sizeof(header->unit), "%s", unit.at);
	return 0;
}

static uint64_t checksum(struct span bytes)
{
	return crc32_z(0, (const Bytef *)bytes.at, bytes.len);
}

void summary_put_body(struct strbuf *out, struct span body)
{
	uLongf len = compressBound(body.len);
	char *packed = must_calloc(len, 1);

	/* With this much room, only memory can run out. */
	if (compress((Bytef *)packed, &len, (const Bytef *)body.at, body.len) != Z_OK)
		out_of_memory();
	wire_put_word(out, body.len);
	wire_put_text(out, (struct span){ packed, len });
	wire_put_word(out, checksum(strbuf_span(out)));
	free(packed);
}

void summary_encode(struct strbuf *out, const struct summary_header *header,
		    const struct profile *profile)
{
	struct strbuf body = { 0 };

	body_encode(&body, profile);
	const field_set since_version_2 =
		FIELD_BIT(FIELD_FUNCTION) | FIELD_BIT(FIELD_PHASE) | FIELD_BIT(FIELD_INPUT);

	put_header(out, header,
		   key_layout_fields(&header->key) & since_version_2 ? 2 : body_version(profile));
	summary_put_body(out, strbuf_span(&body));
	strbuf_release(&body);
}

static bool unpack(struct profile *profile, struct span packed, uint64_t size, size_t nr_fields)
{
	if (!size || size / DEFLATE_BEST_RATIO > packed.len)
		return false;
	char *body = must_calloc(size, 1);
	uLongf len = size;
	bool whole =
		uncompress((Bytef *)body, &len, (const Bytef *)packed.at, packed.len) == Z_OK &&
		len == size && body_decode(profile, (struct span){ body, len }, nr_fields);

	free(body);
	return whole;
}

int summary_decode(struct summary_header *header, struct profile *profile, struct span file,
		   struct error *err)
{
	struct cursor in = { file };

	if (summary_take_header(header, &in, err) < 0)
		return -1;
	uint64_t size = wire_word(&in);
	struct span packed = wire_text(&in), checked = span_between(file.at, in.rest.at);

	if (wire_word(&in) != checksum(checked) || in.overrun || in.rest.len ||
	    !unpack(profile, packed, size, header->key.nr))
		return error_set(err, DAMAGED);
	return 0;
}

static int peek_file(struct summary_header *header, const struct input_file *file,
		     struct error *err)
{
	struct source source;
	int ret = source_open(&source, file->path, err);

	if (ret >= 0)
		ret = summary_take_header(header, &(struct cursor){ source.window }, err);
	source_close(&source);
	return ret;
}

int summary_peek(struct summary_header *header, const struct input *input, struct error *err)
{
	const struct input_file *first = input->files.at;
	struct summary_header other;

	if (input->stream.file)
		return summary_take_header(header, &(struct cursor){ input->stream.window }, err);
	array_for_each(file, &input->files) {
		if (peek_file(file == first ? header : &other, file, err) < 0)
			return strcmp(file->path, input->path) ? error_prefix(err, "%s", file->path)
							       : -1;
		if (file != first && other.origin != header->origin)
			return error_set(err, "it holds summaries of both %s (%s) and %s (%s)",
					 header->origin->name, first->path, other.origin->name,
					 file->path);
	}
	return 0;
}
