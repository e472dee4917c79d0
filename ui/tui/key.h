/* A key is a Unicode character, or one of these. */
#ifndef UI_TUI_KEY_H
#define UI_TUI_KEY_H

#define CONTROL(letter) ((letter)&0x1f)

enum {
	K_TAB = '\t',
	K_ENTER = '\n',
	K_ESCAPE = 0x1b,
	K_UP = 0x110000,
	K_DOWN,
	K_LEFT,
	K_RIGHT,
	K_PAGE_UP,
	K_PAGE_DOWN,
	K_HOME,
	K_END,
	K_BACKSPACE,
	K_BACK_TAB,
	K_F1,
	K_WHEEL_UP,
	K_WHEEL_DOWN,
	K_CLICK,
};

struct key_press {
	int key;
	int y, x; /* of a click or the wheel */
};

#endif
