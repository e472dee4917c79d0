#include "util/input/format/perf/data/recording.h"

#include "util/base/alloc.h"
#include "util/input/format/perf/data/stream.h"
#include "util/input/format/perf/decimal.h"

#include <dirent.h>

enum {
	BLOCK_RECORDS = 256,
	MOST_PARTS = 1 << 16,
};

/* One file's records. */
struct part {
	struct record_stream stream;
	struct source own_source; /* the first part uses the caller's */
	char *path;

	/* For each block of records, the earliest time from there to the end of the file. */
	ARRAY(uint64_t) earliest;
	size_t nr_blocks_read;
};

static struct part *add_part(struct recording *recording, struct source *source, uint64_t size)
{
	struct part *part = must_calloc(1, sizeof(*part));

	part->stream.source = source ? source : &part->own_source;
	part->stream.left = size;
	array_push(&recording->parts, part);
	return part;
}

static void note_damage(struct recording *recording, const char *path, const char *cause)
{
	char *text = path ? must_asprintf("%s: %s", basename(path), cause) : must_strdup(cause);

	sink_damage(recording->sink, text);
	free(text);
}

/* One more than the highest N of a data.N in the folder that is within the limit. */
static size_t count_parts(struct recording *recording, const char *folder)
{
	DIR *listing = opendir(folder);
	struct dirent *entry;
	size_t count = 0;
	uint64_t index;

	if (!listing)
		return 0;
	while ((entry = readdir(listing))) {
		struct span name = span_of(entry->d_name);

		if (!span_starts_with(name, "data.") ||
		    !parse_whole(span_skip(name, strlen("data.")), &index))
			continue;
		if (index < MOST_PARTS)
			count = MAX(count, index + 1);
		else
			sink_damage(recording->sink, "the files past data.65535 were not read");
	}
	closedir(listing);
	return count;
}

/* Takes over `path`. */
static int open_part(struct recording *recording, char *path, struct error *err)
{
	struct stat status;

	if (stat(path, &status) < 0 || !S_ISREG(status.st_mode)) {
		note_damage(recording, path, "it is missing");
		free(path);
		return 0;
	}
	struct part *part = add_part(recording, NULL, UNTIL_END);

	part->path = path;
	return source_open(&part->own_source, path, err) < 0 ? error_prefix(err, "%s", path) : 0;
}

static int open_parts(struct recording *recording, const char *path, struct error *err)
{
	int len = (int)(basename(path) - path), ret = 0;
	char *folder = must_asprintf("%.*s.", len, path);
	size_t count = strcmp(path, "-") ? count_parts(recording, folder) : 0;

	free(folder);
	if (!count)
		return error_set(err,
				 "its samples are in files data.0, data.1 and so on, which are "
				 "not beside it; name the directory that perf record wrote");
	for (size_t i = 0; i < count && !ret; i++)
		ret = open_part(recording, must_asprintf("%.*sdata.%zu", len, path, i), err);
	return ret;
}

int recording_open(struct recording *recording, struct source *source, struct error *err)
{
	struct container *container = &recording->container;

	if (header_read(source, container, &recording->setup, err) < 0)
		return -1;
	add_part(recording, source, container->data_size);
	if (container->is_directory)
		return open_parts(recording, source->path, err);
	return 0;
}

static bool is_wanted(const struct recording *recording, const struct record *record)
{
	return recording->audience.wants && recording->audience.wants(record->type);
}

static bool is_time(uint64_t time)
{
	return time && time != UINT64_MAX;
}

/* Where only samples have a time, the order of the file is all there is. */
static bool is_timed(const struct recording *recording, const struct sample *sample)
{
	return is_time(sample->time) && recording->setup.events.events.at[0].attr.sample_id_all;
}

/* 0 if it does not wait in the queue. */
static uint64_t time_of(const struct recording *recording, const struct record *record)
{
	const struct event_list *events = &recording->setup.events;
	struct sample sample;

	if (record->type == PERF_RECORD_SAMPLE)
		return sample_parse(events, record, &sample) && is_timed(recording, &sample)
			       ? sample.time
			       : 0;
	if (record->type >= RECORD_FIRST_OF_PERF || !is_wanted(recording, record))
		return 0;
	uint64_t time = record_stamp(events, record).time;

	return is_time(time) ? time : 0;
}

static void accept_sample(struct recording *recording, const struct record *record)
{
	const struct event_list *events = &recording->setup.events;
	const struct audience *audience = &recording->audience;
	struct sample *sample = record_queue_next_sample(&recording->queue);

	if (!sample_parse(events, record, sample)) {
		if (is_wanted(recording, record))
			audience->take_record(audience->context, record);
		return;
	}
	if (!recording->keeps_tails && !event_starts_waits(events, sample->event))
		sample->tail.len = 0;
	if (is_timed(recording, sample))
		record_queue_add_sample(&recording->queue);
	else
		audience->take_samples(audience->context, sample, 1);
}

static void accept_other(struct recording *recording, const struct record *record)
{
	uint64_t time = time_of(recording, record);

	if (time)
		record_queue_add(&recording->queue, time, record);
	else if (is_wanted(recording, record))
		recording->audience.take_record(recording->audience.context, record);
	else if (!setup_add_record(&recording->setup, record))
		sink_damage(recording->sink, "a record that describes the recording is malformed");
}

static void accept_record(struct recording *recording, const struct record *record)
{
	if (record->type != PERF_RECORD_SAMPLE)
		accept_other(recording, record);
	else if (recording->audience.take_samples)
		accept_sample(recording, record);
}

static void flush(struct recording *recording, uint64_t limit)
{
	record_queue_flush(&recording->queue, limit, &recording->audience);
}

/* In each round perf empties every CPU's buffer, so nothing older than the last one can follow. */
static int play_rounds(struct recording *recording, struct part *part, struct error *err)
{
	struct record record;
	uint64_t settled = 0;
	size_t nr_waiting = 0;
	int ret;

	while ((ret = record_stream_next(&part->stream, &record, err)) > 0) {
		if (record.type != RECORD_FINISHED_ROUND) {
			accept_record(recording, &record);
			continue;
		}
		/* Many tiny rounds after a large one must not each go through the whole queue. */
		if (record_queue_size(&recording->queue) > nr_waiting + nr_waiting / 8) {
			flush(recording, settled);
			nr_waiting = record_queue_size(&recording->queue);
		}
		settled = recording->queue.latest;
	}
	return ret;
}

/* The files of a directory have no rounds, so a first pass finds how far back each one goes. */
static int survey(struct recording *recording, struct part *part, struct error *err)
{
	struct record_stream *stream = &part->stream, fresh = *stream;
	uint64_t start = source_offset(stream->source);
	struct record record;
	int ret;

	for (size_t count = 0; (ret = record_stream_next(stream, &record, err)) > 0; count++) {
		uint64_t time = time_of(recording, &record);

		if (count % BLOCK_RECORDS == 0)
			array_push(&part->earliest, UINT64_MAX - 1);
		if (time)
			array_last(&part->earliest) = MIN(array_last(&part->earliest), time);
	}
	array_push(&part->earliest, UINT64_MAX - 1); /* a last read meets the end, or the damage */
	for (size_t i = part->earliest.nr - 1; i > 0; i--)
		part->earliest.at[i - 1] = MIN(part->earliest.at[i - 1], part->earliest.at[i]);
	record_stream_release(stream);
	*stream = fresh;
	return ret < 0 ? -1 : source_seek(stream->source, start, err);
}

static uint64_t earliest_unread(const struct part *part)
{
	return part->nr_blocks_read < part->earliest.nr ? part->earliest.at[part->nr_blocks_read]
							: UINT64_MAX;
}

static struct part *furthest_behind(const struct recording *recording)
{
	struct part *found = NULL;

	array_for_each(part, &recording->parts)
		if (earliest_unread(*part) < (found ? earliest_unread(found) : UINT64_MAX))
			found = *part;
	return found;
}

static int read_records(struct recording *recording, struct part *part, size_t count,
			struct error *err)
{
	struct record record;
	int ret = 0;

	while (count-- && (ret = record_stream_next(&part->stream, &record, err)) > 0)
		accept_record(recording, &record);
	return ret;
}

static int play_directory(struct recording *recording, struct error *err)
{
	size_t nr_waiting = 0;
	struct part *part;

	/* The first file holds what was there before sampling began. */
	if (read_records(recording, recording->parts.at[0], SIZE_MAX, err) < 0)
		return -1;
	for (size_t i = 1; i < recording->parts.nr; i++)
		if (survey(recording, recording->parts.at[i], err) < 0)
			return -1;
	while ((part = furthest_behind(recording))) {
		if (record_queue_size(&recording->queue) > 2 * nr_waiting) {
			flush(recording, earliest_unread(part) - 1);
			nr_waiting = record_queue_size(&recording->queue);
		}
		if (read_records(recording, part, BLOCK_RECORDS, err) < 0)
			return -1;
		part->nr_blocks_read++;
	}
	return 0;
}

int recording_play(struct recording *recording, struct error *err)
{
	int ret = recording->container.is_directory
			  ? play_directory(recording, err)
			  : play_rounds(recording, recording->parts.at[0], err);

	if (ret < 0)
		return -1;
	/* A pipe announces its events among its records, where the header's check misses them. */
	if (recording->setup.events.events.nr > MOST_EVENTS)
		return error_set(err, "there are more events than the limit of %d", MOST_EVENTS);
	flush(recording, UINT64_MAX);
	if (recording->container.damage)
		sink_damage(recording->sink, recording->container.damage);
	array_for_each(part, &recording->parts)
		if ((*part)->stream.damage[0])
			note_damage(recording, (*part)->path, (*part)->stream.damage);
	return 0;
}

void recording_release(struct recording *recording)
{
	array_for_each(part, &recording->parts) {
		record_stream_release(&(*part)->stream);
		source_close(&(*part)->own_source);
		array_release(&(*part)->earliest);
		free((*part)->path);
		free(*part);
	}
	array_release(&recording->parts);
	record_queue_release(&recording->queue);
	setup_release(&recording->setup);
}
