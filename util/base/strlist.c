#include "util/base/strlist.h"

#include "util/base/strbuf.h"

void strlist_add(strlist *list, struct span text)
{
	strlist_addf(list, "%.*s", SPAN_ARGS(text));
}

void strlist_addf(strlist *list, const char *format, ...)
{
	struct strbuf text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	strbuf_vaddf(&text, format, arguments);
	va_end(arguments);
	array_push(list, strbuf_detach(&text));
}

void strlist_split(strlist *list, const char *text, char separator)
{
	struct span rest = span_of(text), piece;

	while (span_next(&rest, separator, &piece))
		if (span_trim(piece).len)
			strlist_add(list, span_trim(piece));
}

bool strlist_has(const strlist *list, struct span text)
{
	array_for_each(item, list)
		if (span_is(text, *item))
			return true;
	return false;
}

void strlist_release(strlist *list)
{
	array_for_each(item, list)
		free(*item);
	array_release(list);
}

void strlist_add_once(strlist *list, struct span text)
{
	if (!strlist_has(list, text))
		strlist_add(list, text);
}
