#include "ui/report/flame.h"

#include "ui/report/headline.h"
#include "ui/view/render.h"
#include "ui/view/shorten.h"
#include "util/base/text.h"

#include <math.h>

/* Bounds the recursion. No screen shows this many levels at once, and zooming starts afresh. */
#define DEEPEST 1000

/* A frame that changed by less of its own cost looks unchanged. */
#define LEAST_CHANGE 0.02

struct builder {
	struct flame *flame;
	const struct flame_options *options;
	enum scope scope;
	double least_cost;
};

static size_t name_field(const struct row *row)
{
	const struct key_layout *layout = &row->table->keys->layout;
	int name = MAX(key_layout_function(layout), key_layout_find(layout, FIELD_NAME));

	return name < 0 ? layout->nr - 1 : (size_t)name;
}

const char *flame_row_name(const struct row *row)
{
	return row->key ? row->key[name_field(row)] : "all";
}

void flame_frame_short_name(const struct flame_frame *frame, const struct style *style, int width,
			    struct strbuf *out)
{
	struct shortener shortener = { grammar_of(frame->row->table, name_field(frame->row)),
				       BREVITY_WHOLE, style };
	struct strbuf name = { 0 };

	text_escape(&name, span_of(flame_frame_name(frame)));
	shortener_apply(&shortener, strbuf_span(&name), width, out);
	shortener_release(&shortener);
	strbuf_release(&name);
}

const char *flame_frame_sign(const struct flame_frame *frame, const struct style *style,
			     const char *unchanged_sign)
{
	if (frame->mixed)
		return glyph(style, "±", "~");
	if (!frame->heat)
		return unchanged_sign;
	return frame->after > frame->before ? "+" : "-";
}

void flame_frame_label(const struct flame_frame *frame, const struct style *style,
		       const char *unchanged_sign, int width, struct strbuf *out)
{
	strbuf_addstr(out, flame_frame_sign(frame, style, unchanged_sign));
	flame_frame_short_name(frame, style, MAX(width - 1, 1), out);
	if ((frame->before > 0) != (frame->after > 0))
		strbuf_addstr(out, frame->after > 0 ? " (new)" : " (gone)");
}

void flame_frame_figures(const struct flame_frame *frame, bool compares, struct strbuf *out)
{
	struct unit unit = unit_named(row_metric(frame->row)->unit);

	headline_value(out, &(struct style){ 0 }, 0, frame->before, frame->before, unit);
	if (compares)
		headline_value(out, &(struct style){ 0 }, 1, frame->before, frame->after, unit);
}

static int by_name(const void *left, const void *right, void *context)
{
	const struct row *const *a = left, *const *b = right;
	int order = strcmp(flame_row_name(*a), flame_row_name(*b));

	(void)context;
	return order ? order : COMPARE((*a)->key_id, (*b)->key_id);
}

static double cost(const struct builder *builder, const struct row *row, size_t side)
{
	return fmax((double)row_value(row, side, builder->scope), 0);
}

static row_list children_of(const struct builder *builder, struct row *row)
{
	const struct flame_options *options = builder->options;
	enum relation upward = row == row->table->total ? RELATION_MEMBERS : RELATION_CALLERS;
	const row_list *all =
		row_children_in(row, options->inverted ? upward : RELATION_CALLEES, builder->scope);
	row_list children = { 0 };

	array_for_each(child, all)
		if (cost(builder, *child, options->base) + cost(builder, *child, options->variant) >
		    0)
			array_push(&children, *child);
	array_sort(&children, by_name, NULL);
	return children;
}

/* `before` and `after` are the parts of the frame that lie in no frame below it. */
static double own_width(enum flame_widths widths, const struct flame_frame *frame, double before,
			double after)
{
	if (widths == WIDTHS_LARGER)
		return fmax(before, after);
	return (widths == WIDTHS_BASELINE ? frame->before > 0 : frame->after <= 0) ? before : after;
}

/* Adds the frame and all below it, with x and width still in the metric's unit. */
static struct flame_frame add_frame(struct builder *builder, struct row *row, uint32_t parent,
				    uint32_t depth, double x)
{
	struct flame *flame = builder->flame;
	struct flame_frame frame = {
		.row = row,
		.parent = parent,
		.depth = depth,
		.x = x,
		.before = cost(builder, row, builder->options->base),
		.after = cost(builder, row, builder->options->variant),
	};
	uint32_t index = (uint32_t)flame->frames.nr;
	double own_before = frame.before, own_after = frame.after;
	row_list children = { 0 };

	array_push(&flame->frames, frame);
	if (depth < DEEPEST && fmax(frame.before, frame.after) >= builder->least_cost)
		children = children_of(builder, row);
	else
		flame->nr_pruned++;
	array_for_each(child, &children) {
		struct flame_frame below =
			add_frame(builder, *child, index, depth + 1, x + frame.width);

		frame.width += below.width;
		frame.churn += below.churn;
		own_before -= below.before;
		own_after -= below.after;
	}
	array_release(&children);
	frame.width += fmax(own_width(builder->options->widths, &frame, own_before, own_after), 0);
	frame.churn += fabs(own_after - own_before);
	return flame->frames.at[index] = frame;
}

static void colour_frame(struct flame_frame *frame, double largest_change)
{
	double change = frame->after - frame->before;
	double least = LEAST_CHANGE * fmax(frame->before, frame->after);

	frame->mixed = frame->churn > least && 4 * fabs(change) < frame->churn;
	if (!frame->mixed && fabs(change) <= least)
		return;
	double size = fmin((frame->mixed ? frame->churn / 2 : fabs(change)) / largest_change, 1);

	frame->heat = (int)ceil(FLAME_HEATS * sqrt(size));
	if (!frame->mixed)
		frame->tone = tone_of_change(&frame->row->table->metric, change);
}

void flame_build(struct flame *flame, struct row *root, const struct flame_options *options)
{
	struct builder builder = {
		.flame = flame,
		.options = options,
		.scope = flame_scope(options),
	};
	double largest_change = DBL_MIN;

	builder.least_cost = options->least_share * fmax(cost(&builder, root, options->base),
							 cost(&builder, root, options->variant));
	double whole = fmax(add_frame(&builder, root, NO_FRAME, 0, 0).width, DBL_MIN);

	array_for_each(frame, &flame->frames)
		largest_change = fmax(largest_change, fabs(frame->after - frame->before));
	array_for_each(frame, &flame->frames) {
		frame->x /= whole;
		frame->width /= whole;
		colour_frame(frame, largest_change);
	}
	flame->largest_change = largest_change;
}

struct flame_crowd flame_crowd_at(const struct flame *flame, size_t first, double least_width)
{
	const struct flame_frame *frames = flame->frames.at, *head = &frames[first];
	struct flame_crowd crowd = {
		.sum = { .row = head->row,
			 .parent = head->parent,
			 .depth = head->depth,
			 .x = head->x },
		.most_changed = first,
	};

	for (crowd.end = first; crowd.end < flame->frames.nr; crowd.end++) {
		const struct flame_frame *frame = &frames[crowd.end];

		if (frame->depth > head->depth)
			continue;
		if (frame->depth < head->depth || frame->width >= least_width)
			break;
		crowd.nr++;
		crowd.sum.width += frame->width;
		crowd.sum.before += frame->before;
		crowd.sum.after += frame->after;
		crowd.sum.churn += frame->churn;
		if (frame->churn > frames[crowd.most_changed].churn)
			crowd.most_changed = crowd.end;
	}
	colour_frame(&crowd.sum, flame->largest_change);
	return crowd;
}

void flame_drop_narrow(struct flame *flame, double least_share, struct strbuf *notice)
{
	size_t kept = 0;

	/* No frame is wider than its parent, so none is orphaned. */
	array_for_each(frame, &flame->frames)
		if (frame->width >= least_share || !frame->depth)
			flame->frames.at[kept++] = *frame;
	if (kept < flame->frames.nr || flame->nr_pruned)
		strbuf_addf(notice,
			    "Frames under %.2g%% of the width, and levels past %d, are left out.",
			    100 * least_share, DEEPEST);
	flame->frames.nr = kept;
}

size_t flame_nr_levels(const struct flame *flame)
{
	size_t count = 0;

	array_for_each(frame, &flame->frames)
		count = MAX(count, (size_t)frame->depth + 1);
	return count;
}

void flame_release(struct flame *flame)
{
	array_release(&flame->frames);
	flame->nr_pruned = 0;
}
