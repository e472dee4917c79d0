#include "tools/dft-summarize/cluster.h"

#include "util/base/alloc.h"

/* What opening a file costs, in bytes read, so that small files are spread too. */
#define FILE_COST 4096

static void put_file(struct strbuf *out, const struct input_file *file)
{
	wire_put_string(out, file->path);
	wire_put_word(out, file->size);
	wire_put_word(out, file->reader == &reader_summary);
	wire_put_string(out, file->unusable);
}

static int take_share(struct work *work, struct error *err)
{
	struct cursor in = { strbuf_span(&work->share) };

	if (summary_take_header(&work->own.header, &in, err) < 0)
		return -1;
	while (in.rest.len) {
		struct input_file *file = array_add(&work->own.input.files);

		file->path = must_strdup(wire_text(&in).at);
		file->size = wire_word(&in);
		file->reader = wire_word(&in) ? &reader_summary : work->own.header.origin;
		struct span unusable = wire_text(&in);

		file->unusable = unusable.len ? unusable.at : NULL;
	}
	return 0;
}

/*
 * A file goes to the rank whose stretch of the run's bytes holds its middle. Neighbours stay
 * together, so that the reduction meets keys, facts and warnings in the order that one process
 * does.
 */
static void send_shares(struct work *work, int nr_ranks)
{
	const struct input_file *next = work->own.input.files.at,
				*end = next + work->own.input.files.nr;
	number total = 0, dealt = 0;

	array_for_each(file, &work->own.input.files)
		total += file->size + FILE_COST;
	for (int rank = 0; rank < nr_ranks; rank++) {
		number limit = total * (rank + 1) / nr_ranks;
		struct strbuf share = { 0 };

		summary_put_header(&share, &work->own.header);
		for (; next < end && dealt + (next->size + FILE_COST) / 2.0L <= limit; next++) {
			put_file(&share, next);
			dealt += next->size + FILE_COST;
		}
		if (rank) {
			ranks_send(rank, strbuf_span(&share));
			strbuf_release(&share);
		} else {
			work->share = share;
		}
	}
}

int cluster_deal(struct work *work, const struct ranks *ranks, struct error *err)
{
	if (ranks->count == 1)
		return 0;
	if (work->own.input.stream.file)
		return error_set(err, "several ranks cannot share a pipe; name files");
	if (ranks->own) {
		ranks_receive(0, &work->share);
	} else {
		send_shares(work, ranks->count);
		work->whole = work->own.input;
		work->own.input = (struct input){ 0 };
	}
	return take_share(work, err);
}

static void send_profile(const struct work *work, int to)
{
	struct strbuf message = { 0 };

	summary_encode(&message, &work->own.header, &work->own.input.profile);
	ranks_send(to, strbuf_span(&message));
	strbuf_release(&message);
}

static int receive_profile(struct work *work, int from, struct error *err)
{
	struct summary_header header;
	struct strbuf message = { 0 };
	struct profile profile = { 0 };

	ranks_receive(from, &message);
	int ret = summary_decode(&header, &profile, strbuf_span(&message), err);

	if (ret == 0)
		profile_absorb(&work->own.input.profile, &profile);
	profile_release(&profile);
	strbuf_release(&message);
	return ret < 0 ? error_prefix(err, "from rank %d", from) : 0;
}

/* Messages about the result speak of all the files, not of rank 0's share. */
static void restore_whole(struct work *work)
{
	work->whole.path = work->own.input.path;
	work->whole.reader = work->own.input.reader;
	profile_absorb(&work->whole.profile, &work->own.input.profile);
	input_release(&work->own.input);
	work->own.input = work->whole;
	work->whole = (struct input){ 0 };
}

int cluster_reduce(struct work *work, const struct ranks *ranks, struct error *err)
{
	for (int step = 1; step < ranks->count; step *= 2) {
		if (ranks->own & step) {
			send_profile(work, ranks->own - step);
			break;
		}
		if (ranks->own + step < ranks->count &&
		    receive_profile(work, ranks->own + step, err) < 0)
			return -1;
	}
	if (work->whole.files.nr)
		restore_whole(work);
	return 0;
}

void work_release(struct work *work)
{
	reduction_release(&work->own);
	input_release(&work->whole);
	strbuf_release(&work->share);
}
