#include "ui/tui/terminal.h"

#include "ui/tui/keymap.h"
#include "ui/tui/pane/list.h"
#include "ui/tui/screen.h"

#include <curses.h>
#include <errno.h>
#include <signal.h>

#define ESCAPE_DELAY_MS 25
#define DEFAULT_COLOUR (-1)

struct terminal {
	attr_t looks[NR_LOOKS];
	struct canvas canvas;
};

static void define_colour(struct terminal *terminal, int look, int foreground, int background)
{
	init_pair((short)(look + 1), (short)foreground, (short)background);
	terminal->looks[look] = COLOR_PAIR(look + 1);
}

/* Text keeps the terminal's background, and a background has its own text, to suit any theme. */
static void define_colours(struct terminal *terminal)
{
	static const short reds[FLAME_HEATS] = { 224, 217, 210, 203 };
	static const short greens[FLAME_HEATS] = { 194, 157, 114, 71 };
	bool rich = COLORS >= 256;
	int black = rich ? 16 : COLOR_BLACK;

	define_colour(terminal, TONE_WORSE, COLOR_RED, DEFAULT_COLOUR);
	define_colour(terminal, TONE_BETTER, COLOR_GREEN, DEFAULT_COLOUR);
	define_colour(terminal, LOOK_MATCH, rich ? 231 : COLOR_WHITE, rich ? 92 : COLOR_MAGENTA);
	define_colour(terminal, LOOK_FLAME_SAME, black, rich ? 252 : COLOR_WHITE);
	define_colour(terminal, LOOK_FLAME_MIXED, black, rich ? 230 : COLOR_YELLOW);
	define_colour(terminal, LOOK_FLAME_MIXED_HOT, black, rich ? 222 : COLOR_YELLOW);
	for (int heat = 0; heat < FLAME_HEATS; heat++) {
		define_colour(terminal, LOOK_FLAME_WORSE + heat, black,
			      rich ? reds[heat] : COLOR_RED);
		define_colour(terminal, LOOK_FLAME_BETTER + heat, black,
			      rich ? greens[heat] : COLOR_GREEN);
	}
}

static void define_looks(struct terminal *terminal, bool colour)
{
	attr_t *looks = terminal->looks;

	looks[TONE_DIM] = A_DIM;
	looks[LOOK_TITLE] = A_BOLD;
	looks[LOOK_SORTED] = looks[LOOK_MATCH] = A_BOLD | A_UNDERLINE;
	looks[LOOK_SELECTED] = A_REVERSE;
	for (int look = LOOK_FLAME_SAME; look < NR_LOOKS; look++)
		looks[look] = A_UNDERLINE;
	if (colour && has_colors() && start_color() == OK && use_default_colors() == OK)
		define_colours(terminal);

	/* Where colour cannot show the size of a change, weight does. */
	for (int heat = FLAME_HEATS / 2; heat < FLAME_HEATS && COLORS < 256; heat++) {
		looks[LOOK_FLAME_WORSE + heat] |= A_BOLD;
		looks[LOOK_FLAME_BETTER + heat] |= A_BOLD;
	}
}

static void paint(const struct terminal *terminal)
{
	const struct canvas *canvas = &terminal->canvas;

	erase();
	array_for_each(stroke, &canvas->strokes) {
		attrset(terminal->looks[stroke->look]);
		mvaddnstr(stroke->y, stroke->x, canvas->text.at + stroke->start, (int)stroke->len);
	}
	attrset(A_NORMAL);
	refresh();
}

static void show_progress(void *context, const char *text)
{
	struct terminal *terminal = context;

	screen_draw_status(&terminal->canvas, span_of(text));
	paint(terminal);
}

static struct key_press read_mouse(void)
{
	MEVENT event;

	if (getmouse(&event) != OK)
		return (struct key_press){ 0 };
	int key = event.bstate & BUTTON4_PRESSED   ? K_WHEEL_UP
		  : event.bstate & BUTTON5_PRESSED ? K_WHEEL_DOWN
		  : event.bstate & BUTTON1_PRESSED ? K_CLICK
						   : 0;

	return (struct key_press){ key, event.y, event.x };
}

/* Key 0 needs nothing but a new drawing. */
static struct key_press translate(wint_t code, bool is_function_key)
{
	static const int function_keys[][2] = {
		{ KEY_UP, K_UP },	  { KEY_DOWN, K_DOWN },	    { KEY_LEFT, K_LEFT },
		{ KEY_RIGHT, K_RIGHT },	  { KEY_PPAGE, K_PAGE_UP }, { KEY_NPAGE, K_PAGE_DOWN },
		{ KEY_HOME, K_HOME },	  { KEY_END, K_END },	    { KEY_ENTER, K_ENTER },
		{ KEY_BTAB, K_BACK_TAB }, { KEY_F(1), K_F1 },	    { KEY_BACKSPACE, K_BACKSPACE },
	};

	if (!is_function_key && code == CONTROL('l'))
		clearok(curscr, TRUE);
	else if (!is_function_key && code == '\r') /* as ncurses gives Enter after a click */
		return (struct key_press){ K_ENTER };
	else if (!is_function_key)
		return (struct key_press){ code == 0x7f || code == '\b' ? K_BACKSPACE : (int)code };
	else if (code == KEY_MOUSE)
		return read_mouse();
	for (size_t i = 0; i < ARRAY_SIZE(function_keys); i++)
		if ((int)code == function_keys[i][0])
			return (struct key_press){ function_keys[i][1] };
	return (struct key_press){ 0 };
}

static int browse(struct terminal *terminal, struct browser *browser, struct error *err)
{
	while (!browser->done) {
		wint_t code;

		if (browser->drops_typeahead)
			flushinp();
		browser->drops_typeahead = false;
		browser->width = MAX(COLS, 1);
		browser->height = LINES;
		screen_draw(browser, &terminal->canvas);
		paint(terminal);

		errno = 0;
		int kind = get_wch(&code);

		if (kind == ERR && errno != EINTR && errno != EILSEQ)
			return error_set(err, "the terminal has gone");
		struct key_press press = kind == ERR ? (struct key_press){ 0 }
						     : translate(code, kind == KEY_CODE_YES);

		if (press.key)
			keymap_handle(browser, press);
	}
	return 0;
}

void tui_restore_terminal(void)
{
	if (stdscr && !isendwin())
		endwin();
}

/* ncurses's own handler does the same, but then exits with a status that means something else. */
static void leave_on_signal(int signal_number)
{
	tui_restore_terminal();
	raise(signal_number);
}

static void catch_fatal_signals(void)
{
	static const int fatal[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	struct sigaction action = { .sa_handler = leave_on_signal, .sa_flags = SA_RESETHAND };

	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
		if (signal(fatal[i], SIG_IGN) != SIG_IGN)
			sigaction(fatal[i], &action, NULL);
	at_quick_exit(tui_restore_terminal);
}

/* Arrows typed ahead of a slow load come in this form, and would otherwise act as three keys. */
static void accept_plain_arrows(void)
{
	define_key("\033[A", KEY_UP);
	define_key("\033[B", KEY_DOWN);
	define_key("\033[C", KEY_RIGHT);
	define_key("\033[D", KEY_LEFT);
}

int tui_run(struct table *table, const struct view_options *options, const struct tui_host *host,
	    bool colour, struct error *err)
{
	struct terminal terminal = { 0 };
	struct browser browser;
	FILE *keyboard = tui_open_keyboard();
	SCREEN *screen = NULL;
	int ret = error_set(err, "cannot set up the terminal");

	browser_init(&browser, all_panes, table, options, host);
	browser.progress = (struct progress_display){ show_progress, &terminal };
	catch_fatal_signals();
	if (keyboard && (screen = newterm(NULL, stdout, keyboard))) {
		cbreak();
		noecho();
		keypad(stdscr, TRUE);
		accept_plain_arrows();
		curs_set(0);
		set_escdelay(ESCAPE_DELAY_MS);
		mouseinterval(0);
		mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
		define_looks(&terminal, colour);
		if (host->first_key)
			unget_wch(host->first_key);
		ret = browse(&terminal, &browser, err);
		endwin();
		delscreen(screen);
	}
	if (keyboard)
		fclose(keyboard);
	browser_release(&browser);
	canvas_release(&terminal.canvas);
	return ret;
}
