#include "ui/export/page/parts.h"

#include "ui/export/json-writer.h"
#include "ui/export/markup.h"
#include "util/base/alloc.h"
#include "util/base/text.h"

#include <math.h>

#define MOST_BYTES 6000000
#define FIRST_LEAST_SHARE 1e-4
#define LAST_LEAST_SHARE 0.5
#define MOST_SIDES 6	  /* their pairs grow as the square */
#define LONGEST_NAME 2000 /* in cells */
#define SCALE 1e7	  /* positions are whole parts of this */

struct flame_data {
	struct json_writer writer;
	const struct view *view;
	side_choice sides;
	double least_share;
	bool is_too_large;
	struct dict texts;
	struct strbuf raw, safe;
};

/* Writes the place of what is in `raw` among the texts, and empties it. */
static void write_text(struct flame_data *data)
{
	strbuf_reset(&data->safe);
	text_escape(&data->safe, strbuf_span(&data->raw));
	strbuf_reset(&data->raw);

	size_t len = text_head(strbuf_span(&data->safe), LONGEST_NAME).len;

	if (len < data->safe.len) {
		strbuf_truncate(&data->safe, len);
		strbuf_addstr(&data->safe, "…");
	}
	json_write_number(&data->writer, NULL, dict_intern(&data->texts, strbuf_span(&data->safe)));
}

/* How the frame looks, and its figures. */
static void write_face(struct flame_data *data, const struct flame_frame *frame)
{
	json_begin(&data->writer, NULL, '[');
	strbuf_addf(&data->raw, "%s%s", markup_frame_class(frame),
		    frame->before > 0 && frame->after <= 0 ? " gone" : "");
	write_text(data);
	flame_frame_figures(frame, data->sides.nr > 1, &data->raw);
	write_text(data);
	json_end(&data->writer, ']');
}

static void write_frame(struct flame_data *data, const struct flame_frame *frame,
			const struct flame_frame *swapped)
{
	struct json_writer *writer = &data->writer;

	json_begin(writer, NULL, '[');
	json_write_number(writer, NULL, frame->depth);
	json_write_number(writer, NULL, round(frame->x * SCALE));
	json_write_number(writer, NULL, round(frame->width * SCALE));
	json_write_number(writer, NULL, frame->row->key_id);
	strbuf_addstr(&data->raw, flame_frame_name(frame));
	write_text(data);
	row_describe_key(frame->row, &data->raw);
	write_text(data);
	write_face(data, frame);
	write_face(data, swapped);
	json_end(writer, ']');
}

/* Replaces `pruned` with a sentence on the frames that are left out, if any are. */
static struct flame build(struct flame_data *data, size_t base, size_t variant, bool inverted,
			  struct strbuf *pruned)
{
	const struct flame_options options = {
		.base = data->sides.at[base],
		.variant = data->sides.at[variant],
		.inverted = inverted,
		.least_share = data->least_share,
	};
	struct flame flame = { 0 };

	strbuf_reset(pruned);
	flame_build(&flame, data->view->table->total, &options);
	flame_drop_narrow(&flame, data->least_share, pruned);
	return flame;
}

/* With the larger width of each stack, the frames are the same whichever side is the baseline. */
static void write_graph(struct flame_data *data, size_t base, size_t variant, bool inverted)
{
	struct json_writer *writer = &data->writer;
	struct strbuf pruned = { 0 };
	struct flame flame = build(data, base, variant, inverted, &pruned);
	struct flame swapped = build(data, variant, base, inverted, &pruned);

	json_break_line(writer);
	json_begin(writer, NULL, '{');
	json_begin(writer, "sides", '[');
	json_write_number(writer, NULL, base);
	json_write_number(writer, NULL, variant);
	json_end(writer, ']');
	json_write_boolean(writer, "inverted", inverted);
	json_write_string(writer, "pruned", strbuf_str(&pruned));
	strbuf_release(&pruned);
	json_begin(writer, "frames", '[');
	for (size_t i = 0; i < flame.frames.nr; i++)
		write_frame(data, &flame.frames.at[i], &swapped.frames.at[i]);
	json_end(writer, ']');
	json_end(writer, '}');
	flame_release(&flame);
	flame_release(&swapped);
}

/* It stops early if, to judge by the pairs so far, they will be far too large. */
static void write_graphs(struct flame_data *data)
{
	size_t nr_sides = data->sides.nr, nr_pairs = nr_sides * (nr_sides - 1) / 2, nr_done = 0;

	data->is_too_large = false;
	for (size_t variant = nr_sides > 1; variant < nr_sides; variant++) {
		for (size_t base = 0; base < MAX(variant, 1) && !data->is_too_large; base++) {
			write_graph(data, base, variant, false);
			write_graph(data, base, variant, true);
			data->is_too_large =
				data->least_share < LAST_LEAST_SHARE &&
				(size_t)ftell(data->writer.out) * nr_pairs / ++nr_done >
					2 * (size_t)MOST_BYTES;
		}
	}
}

static void write_all(struct flame_data *data)
{
	struct json_writer *writer = &data->writer;

	json_begin(writer, NULL, '{');
	json_write_number(writer, "scale", SCALE);
	json_write_string(writer, "metric", data->view->table->metric.name);
	json_begin(writer, "sides", '[');
	array_for_each(side, &data->sides)
		json_write_string(writer, NULL,
				  data->view->table->comparison->sides.at[*side].label);
	json_end(writer, ']');
	json_begin(writer, "graphs", '[');
	write_graphs(data);
	json_end(writer, ']');
	json_begin(writer, "texts", '[');
	array_for_each(text, &data->texts.keys)
		json_write_string(writer, NULL, text->at);
	json_end(writer, ']');
	json_end(writer, '}');
	json_finish(writer);
}

/* Those of the view first. */
static side_choice offered_sides(const struct view *view)
{
	side_choice sides = view->sides;

	array_duplicate(&sides);
	for (size_t side = 0; view->options->pair.chosen && side < view->table->nr_sides; side++)
		if (side != view->options->pair.base && side != view->options->pair.variant)
			array_push(&sides, side);
	sides.nr = MIN(sides.nr, MOST_SIDES);
	return sides;
}

void write_flame_data(FILE *out, const struct view *view)
{
	struct flame_data data = { .view = view,
				   .sides = offered_sides(view),
				   .least_share = FIRST_LEAST_SHARE };
	char *json = NULL;
	size_t size = 0;

	call_tree_narrow(view->table, data.sides.at, data.sides.nr);
	do {
		free(json);
		data.writer = (struct json_writer){ .out = must_alloc(open_memstream(&json, &size)),
						    .within_html = true };
		write_all(&data);
		if (fclose(data.writer.out))
			out_of_memory();
		dict_release(&data.texts);
		data.least_share *= 2;
	} while (data.is_too_large || (size > MOST_BYTES && data.least_share < 1));
	call_tree_widen(view->table);
	fwrite(json, 1, size, out);
	free(json);
	array_release(&data.sides);
	strbuf_release(&data.raw);
	strbuf_release(&data.safe);
}
