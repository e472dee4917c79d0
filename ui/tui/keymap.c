#include "ui/tui/keymap.h"

#include "ui/tui/search.h"

struct bound_key {
	const struct binding *binding;
	const struct pane *pane; /* NULL for the browser's own */
	const char *heading;
};

typedef ARRAY(struct bound_key) keymap;

static void show_help(struct browser *browser);

static void quit(struct browser *browser)
{
	browser->done = true;
}

static const struct binding general_keys[] = {
	{ { '?', K_F1 }, "?", ANYWHERE, show_help, "this help" },
	{ { 'q' }, "q", ANYWHERE, quit, "leave", "quit" },
	{ { 0 } },
};

static const struct {
	const char *heading;
	const struct binding *keys;
} topics[NR_KEY_TOPICS] = {
	[KEYS_GENERAL] = { "General", general_keys },
	[KEYS_MOVE] = { "Move" },
	[KEYS_DRILL] = { "Drill down" },
	[KEYS_SEARCH] = { "Search", search_keys },
	[KEYS_QUESTION] = { "Change the question" },
};

static void add_keys(keymap *map, const struct binding *binding, const struct pane *pane,
		     const char *heading)
{
	for (; binding && binding->act; binding++)
		array_push(map, (struct bound_key){ binding, pane, heading });
}

/* In the order of the help. The caller releases it. */
static keymap all_keys(const struct browser *browser)
{
	keymap map = { 0 };

	for (enum key_topic topic = 0; topic < NR_KEY_TOPICS; topic++) {
		add_keys(&map, topics[topic].keys, NULL, topics[topic].heading);
		array_for_each(pane, &browser->panes)
			add_keys(&map, pane->type->keys[topic], pane,
				 topic == KEYS_OWN ? pane->type->title : topics[topic].heading);
	}
	return map;
}

static void show_help(struct browser *browser)
{
	keymap map = all_keys(browser);
	headline_list lines = { 0 };
	struct strbuf text = { 0 };

	array_for_each(key, &map) {
		if (key == map.at || key->heading != key[-1].heading) {
			strbuf_addf(&text, "-- %s --", key->heading);
			headline_add(&lines, NULL, &text, TONE_DIM);
		}
		strbuf_addstr(&text, key->binding->help);
		headline_add(&lines, key->binding->label, &text, TONE_PLAIN);
	}
	page_open(&browser->overlay, "Keys", lines, browser->width);
	array_release(&map);
}

static bool applies(const struct browser *browser, const struct bound_key *key,
		    struct key_press press)
{
	const struct binding *binding = key->binding;
	bool has_key = false;

	for (size_t i = 0; i < ARRAY_SIZE(binding->keys) && binding->keys[i]; i++)
		has_key |= binding->keys[i] == press.key;
	if (!has_key || binding->reach == ANYWHERE)
		return has_key;
	if (binding->reach == IN_FRONT)
		return key->pane == browser_front(browser);
	return press.y >= key->pane->y && press.y < key->pane->y + key->pane->rows;
}

/* Or NULL. */
static const struct binding *look_up(const struct browser *browser, const keymap *map,
				     struct key_press press)
{
	const struct binding *best = NULL;

	array_for_each(key, map)
		if (applies(browser, key, press) && (!best || key->binding->reach > best->reach))
			best = key->binding;
	return best;
}

void keymap_handle(struct browser *browser, struct key_press press)
{
	keymap map = all_keys(browser);
	const struct binding *binding = look_up(browser, &map, press);

	array_release(&map);
	strbuf_reset(&browser->message);
	browser->press = press;
	if (browser->overlay.kind)
		overlay_handle(&browser->overlay, browser, press);
	else if (browser->failure.len && press.key == K_ESCAPE)
		strbuf_reset(&browser->failure);
	else if (binding)
		binding->act(browser);
	else
		browser_say(browser, "That key does nothing here; ? lists the keys");
}

void keymap_hints(const struct browser *browser, struct strbuf *out)
{
	keymap map = all_keys(browser);

	strbuf_addstr(out, "? help  ");
	if (browser->failure.len)
		strbuf_addstr(out, "Esc dismiss  ");
	else
		browser_front(browser)->type->hints(browser, out);
	array_for_each(key, &map) {
		const struct binding *binding = key->binding;

		if (binding->hint && (!binding->is_useful || binding->is_useful(browser)) &&
		    look_up(browser, &map, (struct key_press){ binding->keys[0] }) == binding)
			strbuf_addf(out, "%s %s  ", binding->label, binding->hint);
	}
	array_release(&map);
}
