#include "util/input/format/perf/data/header.h"

#include "util/base/strbuf.h"
#include "util/input/format/perf/data/stream.h"

#include <byteswap.h>

#define MAGIC 0x32454c4946524550 /* "PERFILE2" on a little-endian machine */
#define FIRST_MAGIC "PERFFILE"

enum {
	PIPE_HEADER_SIZE = 16,
	NR_KNOWN_FEATURES = 64,
	LARGEST_ATTR = 4096,
};

struct section {
	uint64_t offset, size;
};

struct file_header {
	uint64_t magic, size, attr_size;
	struct section attrs, data, unused;
	uint64_t features[4];
};

bool header_is_perf(struct span head)
{
	struct cursor cursor = { head };
	uint64_t magic = take_u64(&cursor);

	return magic == MAGIC || magic == bswap_64(MAGIC) || span_starts_with(head, FIRST_MAGIC);
}

/* The bytes last until the source moves. Returns 1, or 0 if they are not all there, or -1. */
static int read_section(struct source *source, struct section section, struct span *out,
			struct error *err)
{
	*out = (struct span){ "", 0 };
	if (!section.size)
		return 1;
	if (section.size > SOURCE_WINDOW_LIMIT)
		return 0;
	if (source_seek(source, section.offset, err) < 0 ||
	    source_need(source, section.size, err) < 0)
		return -1;
	if (source->window.len < section.size)
		return 0;
	*out = (struct span){ source->window.at, section.size };
	return 1;
}

static int read_events(struct source *source, const struct file_header *header,
		       struct event_list *events, struct error *err)
{
	struct strbuf table = { 0 };
	struct section ids;
	struct span bytes;

	if (header->attr_size < PERF_ATTR_SIZE_VER0 + sizeof(ids) ||
	    header->attr_size > LARGEST_ATTR || !header->attrs.size ||
	    header->attrs.size % header->attr_size ||
	    header->attrs.size / header->attr_size > MOST_EVENTS)
		return error_set(err, "the header's list of events is corrupt");
	int ret = read_section(source, header->attrs, &bytes, err);
	uint64_t id_bytes = 0;

	strbuf_add(&table, bytes);
	for (struct cursor entries = { strbuf_span(&table) }; ret > 0 && entries.rest.len;) {
		struct span attr = take_bytes(&entries, header->attr_size - sizeof(ids));

		take_into(&entries, &ids, sizeof(ids));
		id_bytes += MIN(ids.size, SOURCE_WINDOW_LIMIT);
		ret = id_bytes < SOURCE_WINDOW_LIMIT ? read_section(source, ids, &bytes, err) : 0;
		event_list_add(events, attr, bytes);
	}
	strbuf_release(&table);
	return ret ? ret : error_set(err, "the header's list of events is cut short or corrupt");
}

/* Returns 1, or 0 if any is missing or malformed, or -1. */
static int read_features(struct source *source, const struct file_header *header,
			 struct setup *setup, struct error *err)
{
	struct section sections[NR_KNOWN_FEATURES] = { 0 }, *next = sections;
	uint64_t present = header->features[0];
	struct section table = { header->data.offset + header->data.size,
				 sizeof(table) * (size_t)__builtin_popcountll(present) };
	struct span bytes;
	int ret = read_section(source, table, &bytes, err), whole = 1;

	if (ret <= 0)
		return ret;
	memcpy(sections, bytes.at, bytes.len);
	for (; present; present &= present - 1, next++) {
		uint64_t feature = (uint64_t)__builtin_ctzll(present);

		if (!setup_reads_feature(feature))
			continue;
		ret = read_section(source, *next, &bytes, err);
		if (ret < 0)
			return -1;
		whole &= ret && setup_add_feature(setup, feature, bytes);
	}
	return whole;
}

static int read_sections(struct source *source, const struct file_header *header,
			 struct container *container, struct setup *setup, struct error *err)
{
	*container = (struct container){
		.data_size = header->data.size ? header->data.size : UNTIL_END,
		.is_directory = header->features[0] >> FEATURE_DIRECTORY & 1,
	};
	if (read_events(source, header, &setup->events, err) < 0)
		return -1;
	int whole = header->data.size ? read_features(source, header, setup, err) : 0;

	if (whole < 0)
		return -1;
	if (!header->data.size)
		container->damage = "perf record did not finish it, so it has no build-ids";
	else if (!whole)
		container->damage = "its end, which holds the build-ids, is cut off or corrupt";
	return source_seek(source, header->data.offset, err);
}

static int check_magic(struct span head, uint64_t magic, struct error *err)
{
	if (magic == bswap_64(MAGIC))
		return error_set(err,
				 "it is in %s-endian byte order, which is not supported here; run "
				 "'perf script' on it and compare the text",
				 BYTE_ORDER == LITTLE_ENDIAN ? "big" : "little");
	if (span_starts_with(head, FIRST_MAGIC))
		return error_set(err, "it is in the first perf.data format (" FIRST_MAGIC
				      "); run 'perf script' on it and compare the text");
	if (magic != MAGIC)
		return error_set(err, "it does not start with PERFILE2, as perf.data does");
	return 0;
}

int header_read(struct source *source, struct container *container, struct setup *setup,
		struct error *err)
{
	struct file_header header = { 0 };
	struct stat status;
	bool is_file = source_is_file(source, &status);

	memcpy(&header, source->window.at, MIN(source->window.len, sizeof(header)));
	if (check_magic(source->window, header.magic, err) < 0)
		return -1;
	if (is_file)
		setup->written = status.st_mtim;
	if (header.size == PIPE_HEADER_SIZE && source->window.len >= PIPE_HEADER_SIZE) {
		*container = (struct container){ .data_size = UNTIL_END };
		source_consume(source, PIPE_HEADER_SIZE);
		return 0;
	}
	if (source->window.len < sizeof(header) || header.size < sizeof(header))
		return error_set(err, "the header is cut short or corrupt");
	if (!is_file)
		return error_set(err,
				 "this recording keeps its build-ids at its end, so it cannot "
				 "be read from a pipe; name the file, or use 'perf record -o -'");

	/* A visit to the end of the file is no progress. */
	atomic_uint_fast64_t *progress = source->progress;

	source->progress = NULL;
	int ret = read_sections(source, &header, container, setup, err);

	source->progress = progress;
	return ret;
}
