#include "ui/tui/overlay.h"

#include "ui/tui/scroll.h"
#include "util/base/text.h"

void overlay_close(struct overlay *overlay)
{
	headline_list_release(&overlay->lines);
	array_release(&overlay->values);
	strbuf_release(&overlay->input);
	*overlay = (struct overlay){ 0 };
}

static struct overlay *open_overlay(struct overlay *overlay, enum overlay_kind kind,
				    const char *title, const char *hints)
{
	overlay_close(overlay);
	*overlay = (struct overlay){ .kind = kind, .title = title, .hints = hints };
	return overlay;
}

void menu_open(struct overlay *overlay, const char *title,
	       void (*choose)(struct browser *browser, size_t value))
{
	open_overlay(overlay, OVERLAY_MENU, title, "Enter choose  Esc close")->choose = choose;
}

void menu_add(struct overlay *menu, size_t value, const char *name, const char *help)
{
	struct strbuf text = { 0 };

	strbuf_addstr(&text, help);
	headline_add(&menu->lines, name, &text, TONE_PLAIN);
	array_push(&menu->values, value);
}

void menu_select(struct overlay *menu, size_t value)
{
	for (size_t i = 0; i < menu->values.nr; i++)
		if (menu->values.at[i] == value)
			menu->cursor = i;
}

void prompt_open(struct overlay *overlay, const char *title, const char *hints,
		 void (*respond)(struct browser *browser, enum prompt_event event))
{
	open_overlay(overlay, OVERLAY_PROMPT, title, hints)->respond = respond;
}

void page_open(struct overlay *overlay, const char *title, headline_list lines, int width)
{
	headline_wrap(&lines, width);
	open_overlay(overlay, OVERLAY_PAGE, title, "Space more  Esc close")->lines = lines;
}

static void erase_character(struct strbuf *input)
{
	size_t len = input->len;

	while (len && (input->at[--len] & 0xc0) == 0x80)
		;
	strbuf_truncate(input, len);
}

static void handle_prompt(struct overlay *prompt, struct browser *browser, int key)
{
	if (key == K_ENTER || key == K_ESCAPE) {
		prompt->respond(browser, key == K_ENTER ? PROMPT_ACCEPTED : PROMPT_CANCELLED);
		overlay_close(prompt);
		return;
	}
	if (key == K_BACKSPACE)
		erase_character(&prompt->input);
	else if (key == CONTROL('u'))
		strbuf_reset(&prompt->input);
	else if (key < K_UP && text_is_printable(key))
		strbuf_addf(&prompt->input, "%lc", (wint_t)key);
	prompt->respond(browser, PROMPT_CHANGED);
}

static void choose_item(struct overlay *menu, struct browser *browser)
{
	void (*choose)(struct browser *, size_t) = menu->choose;
	size_t value = menu->values.at[menu->cursor], first_line = menu->first_line;

	overlay_close(menu);
	choose(browser, value);
	/* A menu that opens itself again must not move under the mouse. */
	if (menu->choose == choose)
		menu->first_line = first_line;
}

void overlay_handle(struct overlay *overlay, struct browser *browser, struct key_press press)
{
	int rows = MAX(overlay->rows, 1), row = press.y - overlay->y, key = press.key;
	size_t clicked = overlay->first_line + (size_t)row;
	bool is_menu = overlay->kind == OVERLAY_MENU;

	if (overlay->kind == OVERLAY_PROMPT) {
		handle_prompt(overlay, browser, key);
	} else if (key == K_ESCAPE || key == 'q' || key == K_BACKSPACE ||
		   (!is_menu && key == K_ENTER)) {
		overlay_close(overlay);
	} else if (!is_menu) {
		overlay->cursor = overlay->first_line =
			scrolled_by_key(overlay->first_line, overlay->lines.nr, rows, key);
	} else if (key == K_ENTER || key == ' ') {
		choose_item(overlay, browser);
	} else if (key == K_CLICK && row >= 0 && row < rows && clicked < overlay->lines.nr) {
		overlay->cursor = clicked;
		choose_item(overlay, browser);
	} else {
		overlay->cursor = moved_by_key(overlay->cursor, overlay->lines.nr, rows, key);
	}
}

/* A rule sets a menu off from the pane above it, and says whether it has more items. */
static void draw_menu_title(const struct overlay *menu, struct canvas *canvas, int y,
			    const struct style *style)
{
	struct strbuf note = { 0 };
	struct span title = span_of(menu->title);

	canvas_fill(canvas, y, 0, canvas->width, glyph(style, "─", "-"), TONE_DIM);
	int x = canvas_put(canvas, y, 0, text_wrap(&title, MAX(canvas->width, 2)), LOOK_TITLE);

	if ((size_t)menu->rows < menu->lines.nr)
		strbuf_addf(&note, " (%zu-%zu of %zu)", menu->first_line + 1,
			    menu->first_line + (size_t)menu->rows, menu->lines.nr);
	if (x + (int)note.len > canvas->width)
		strbuf_reset(&note);
	strbuf_addch(&note, ' ');
	canvas_put(canvas, y, x, strbuf_span(&note), TONE_DIM);
	strbuf_release(&note);
}

void overlay_draw(struct overlay *overlay, struct canvas *canvas, int y, int rows,
		  const struct style *style)
{
	bool has_title = rows > 1, is_menu = overlay->kind == OVERLAY_MENU;

	overlay->y = y + has_title;
	overlay->rows = rows - has_title;
	overlay->first_line =
		scrolled_to(overlay->first_line, overlay->cursor, overlay->lines.nr, overlay->rows);
	if (has_title && is_menu)
		draw_menu_title(overlay, canvas, y, style);
	else if (has_title)
		canvas_put(canvas, y, 0, span_of(overlay->title), LOOK_SORTED);
	canvas_put_lines(canvas, overlay->y, &overlay->lines, overlay->first_line, overlay->rows);
	if (is_menu && rows)
		canvas_put(canvas, overlay->y + (int)(overlay->cursor - overlay->first_line), 0,
			   span_of(overlay->lines.at[overlay->cursor].topic), LOOK_SELECTED);
}
