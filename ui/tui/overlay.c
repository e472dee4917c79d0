#include "ui/tui/overlay.h"

#include "ui/tui/browser.h"
#include "ui/tui/scroll.h"
#include "util/base/text.h"

/* The title above, and the status and hints below. */
#define FRAME_ROWS 3

void overlay_close(struct overlay *overlay)
{
	headline_list_release(&overlay->lines);
	array_release(&overlay->values);
	strbuf_release(&overlay->input);
	*overlay = (struct overlay){ 0 };
}

static struct overlay *open_overlay(struct browser *browser, enum overlay_kind kind,
				    const char *title, const char *hints)
{
	overlay_close(&browser->overlay);
	browser->overlay = (struct overlay){ .kind = kind, .title = title, .hints = hints };
	return &browser->overlay;
}

void menu_open(struct browser *browser, const char *title,
	       void (*choose)(struct browser *browser, size_t value))
{
	open_overlay(browser, OVERLAY_MENU, title, "Enter choose  Esc close")->choose = choose;
}

void menu_add(struct browser *browser, size_t value, const char *name, const char *help)
{
	struct strbuf text = { 0 };

	strbuf_addstr(&text, help);
	headline_add(&browser->overlay.lines, name, &text, TONE_PLAIN);
	array_push(&browser->overlay.values, value);
}

void menu_select(struct browser *browser, size_t value)
{
	for (size_t i = 0; i < browser->overlay.values.nr; i++)
		if (browser->overlay.values.at[i] == value)
			browser->overlay.cursor = i;
}

void prompt_open(struct browser *browser, const char *title, const char *hints,
		 void (*respond)(struct browser *browser, enum prompt_event event, int key))
{
	open_overlay(browser, OVERLAY_PROMPT, title, hints)->respond = respond;
}

void page_open(struct browser *browser, const char *title, headline_list lines)
{
	headline_wrap(&lines, browser->width);
	open_overlay(browser, OVERLAY_PAGE, title, "Space more  Esc close")->lines = lines;
}

static void erase_character(struct strbuf *input)
{
	size_t len = input->len;

	while (len && (input->at[--len] & 0xc0) == 0x80)
		;
	strbuf_truncate(input, len);
}

static void handle_prompt(struct browser *browser, int key)
{
	struct overlay *prompt = &browser->overlay;

	if (key == K_ENTER || key == K_ESCAPE) {
		prompt->respond(browser, key == K_ENTER ? PROMPT_ACCEPTED : PROMPT_CANCELLED, 0);
		overlay_close(prompt);
		return;
	}
	if (key == K_BACKSPACE)
		erase_character(&prompt->input);
	else if (key == CONTROL('u'))
		strbuf_reset(&prompt->input);
	else if (key < K_UP && text_is_printable(key))
		strbuf_addf(&prompt->input, "%lc", (wint_t)key);
	prompt->respond(browser, PROMPT_CHANGED, key);
}

static void choose_item(struct browser *browser)
{
	struct overlay *menu = &browser->overlay;
	void (*choose)(struct browser *, size_t) = menu->choose;
	size_t value = menu->values.at[menu->cursor];

	overlay_close(menu);
	choose(browser, value);
}

void overlay_handle(struct browser *browser, struct key_press press)
{
	struct overlay *overlay = &browser->overlay;
	int rows = MAX(browser->height - FRAME_ROWS, 1), key = press.key;
	size_t clicked = overlay->first_line + (size_t)(press.y - 1);
	bool is_menu = overlay->kind == OVERLAY_MENU;

	if (overlay->kind == OVERLAY_PROMPT) {
		handle_prompt(browser, key);
	} else if (key == K_ESCAPE || key == 'q' || key == K_BACKSPACE ||
		   (!is_menu && key == K_ENTER)) {
		overlay_close(overlay);
	} else if (!is_menu) {
		overlay->cursor = overlay->first_line =
			scrolled_by_key(overlay->first_line, overlay->lines.nr, rows, key);
	} else if (key == K_ENTER || key == ' ') {
		choose_item(browser);
	} else if (key == K_CLICK && press.y >= 1 && press.y <= rows &&
		   clicked < overlay->lines.nr) {
		overlay->cursor = clicked;
		choose_item(browser);
	} else {
		overlay->cursor = moved_by_key(overlay->cursor, overlay->lines.nr, rows, key);
	}
}

void overlay_draw(struct overlay *overlay, struct canvas *canvas)
{
	int rows = MAX(canvas->height - FRAME_ROWS, 1);

	overlay->first_line =
		scrolled_to(overlay->first_line, overlay->cursor, overlay->lines.nr, rows);
	canvas_put(canvas, 0, 0, span_of(overlay->title), LOOK_SORTED);
	canvas_put_lines(canvas, 1, &overlay->lines, overlay->first_line, rows);
	if (overlay->kind == OVERLAY_MENU)
		canvas_put(canvas, 1 + (int)(overlay->cursor - overlay->first_line), 0,
			   span_of(overlay->lines.at[overlay->cursor].topic), LOOK_SELECTED);
}
