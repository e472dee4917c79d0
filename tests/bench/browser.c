/* Times the browser, from key to canvas, on a small table and a huge one. */
#include "tools/common/message.h"
#include "ui/tui/keymap.h"
#include "ui/tui/pane/list.h"
#include "ui/tui/screen.h"
#include "util/compare/build.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#define SHUFFLE 7654321ULL /* shares no factor with the numbers of rows */

enum {
	STEPS = 500,
	ROUNDS = 7,
	ALLOWED_RATIO = 2,
};

struct subject {
	struct comparison comparison;
	struct browser browser;
	double seconds; /* of a step, in the best round */
};

static void add_side(struct comparison *comparison, struct store *store, unsigned nr_rows,
		     unsigned salt)
{
	static const struct metric weight = { .name = "weight", .unit = "ns" };
	struct side *side = array_add(&comparison->sides);
	struct strbuf name = { 0 };
	struct hist run = { 0 };
	size_t metric = hist_add_metric(&run, &weight);

	for (unsigned i = 0; i < nr_rows; i++) {
		strbuf_reset(&name);
		strbuf_addf(&name, "namespace::function_%07llu", i * SHUFFLE % nr_rows);
		accum_add_weight(
			hist_entry(&run, metric, dict_intern(&run.keys, strbuf_span(&name))), 1,
			(i + salt) * 2654435761U);
	}
	side->label = strbuf_detach(&name);
	side_add_run(side, store_take(store, &run), NULL);
	hist_release(&run);
}

static void prepare(struct subject *subject, unsigned nr_rows, const struct registry *registry)
{
	static const struct tui_host host;
	struct comparison *comparison = &subject->comparison;
	struct store store = { 0 };
	struct error err;

	*subject = (struct subject){ .seconds = INFINITY };
	key_layout_add_id(&comparison->keys.layout, FIELD_SYMBOL);
	add_side(comparison, &store, nr_rows, 1);
	add_side(comparison, &store, nr_rows, 12345);
	if (comparison_build(comparison, &(struct comparison_options){ 0 }, &err) < 0)
		abort();
	store_release(&store);
	browser_init(&subject->browser, all_panes, comparison->tables.at[0],
		     &(struct view_options){ .registry = registry }, &host);
	subject->browser.width = 120;
	subject->browser.height = 50;
}

static void press(struct browser *browser, int key, struct canvas *canvas)
{
	keymap_handle(browser, (struct key_press){ key });
	screen_draw(browser, canvas);
}

/* From the far end, where a cost that grows with the position would show. */
static void time_steps(struct subject *subject, struct canvas *canvas)
{
	press(&subject->browser, K_END, canvas);
	clock_t start = clock();

	for (int i = 0; i < STEPS; i++)
		press(&subject->browser, K_UP, canvas);
	subject->seconds =
		fmin(subject->seconds, (double)(clock() - start) / CLOCKS_PER_SEC / STEPS);
}

/* The time of the slowest of these keys, which are pressed in turn. */
static void time_keys(struct browser *browser, const char *title, const int *keys,
		      struct canvas *canvas)
{
	double slowest = 0;

	for (const int *key = keys; *key; key++) {
		clock_t start = clock();

		press(browser, *key, canvas);
		slowest = fmax(slowest, (double)(clock() - start) / CLOCKS_PER_SEC);
	}
	printf("  %-24s%7.3f s\n", title, slowest);
}

static void time_all_keys(struct browser *browser, struct canvas *canvas)
{
	static const struct {
		const char *title;
		int keys[8];
	} groups[] = {
		{ "moving", { K_HOME, K_PAGE_DOWN, K_RIGHT, K_LEFT, K_END, K_PAGE_UP } },
		{ "details and help", { 'v', K_ESCAPE, '?', K_ESCAPE, 'i', K_ESCAPE } },
		{ "typing a search", { '/', '9', '9', '9', 'z', K_ESCAPE } },
		{ "typing a filter", { '&', '9', '9', K_ESCAPE } },
		{ "reversing", { 'R', 'R' } },
		{ "sorting", { '>', '>', '>', '>', '<' } },
		{ "filtering and swapping", { ']', ']', 'S' } },
	};

	printf("The slowest key of each kind, on 1,000,000 rows\n");
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		time_keys(browser, groups[i].title, groups[i].keys, canvas);
}

int main(void)
{
	static struct subject small, large;
	static struct registry registry;
	static struct canvas canvas;
	struct error err;

	use_utf8();
	if (registry_init(&registry, &err) < 0)
		abort();
	prepare(&small, 1000, &registry);
	prepare(&large, 1000000, &registry);
	for (int round = 0; round < ROUNDS; round++) {
		time_steps(&small, &canvas);
		time_steps(&large, &canvas);
	}
	double ratio = large.seconds / small.seconds;

	printf("scroll step at 120x50: %.0f us on 1,000 rows, %.0f us on 1,000,000 (%.2fx; at most "
	       "%dx)\n",
	       small.seconds * 1e6, large.seconds * 1e6, ratio, ALLOWED_RATIO);
	time_all_keys(&large.browser, &canvas);
	return ratio > ALLOWED_RATIO;
}
