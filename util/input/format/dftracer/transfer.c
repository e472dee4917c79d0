#include "util/input/format/dftracer/transfer.h"

#define NAME(text)                     \
	{                              \
		text, sizeof(text) - 1 \
	}

static const struct span counting_bytes[] = {
	NAME("read"),	 NAME("write"),	   NAME("pread"),      NAME("pwrite"),
	NAME("pread64"), NAME("pwrite64"), NAME("readv"),      NAME("writev"),
	NAME("preadv"),	 NAME("pwritev"),  NAME("preadv64"),   NAME("pwritev64"),
	NAME("preadv2"), NAME("pwritev2"), NAME("preadv64v2"), NAME("pwritev64v2"),
	NAME("recv"),	 NAME("send"),	   NAME("recvfrom"),   NAME("sendto"),
	NAME("recvmsg"), NAME("sendmsg"),  NAME("splice"),     NAME("vmsplice"),
	NAME("tee"),	 NAME("sendfile"), NAME("sendfile64"), NAME("copy_file_range"),
};

static const struct span counting_items[] = { NAME("fread"), NAME("fwrite") };

static bool is_among(struct span name, const struct span *names, size_t nr_names)
{
	for (size_t i = 0; i < nr_names; i++)
		if (span_equal(name, names[i]))
			return true;
	return false;
}

/* _FORTIFY_SOURCE turns fread_unlocked into __fread_unlocked_chk. Both return what fread does. */
static struct span plain_name(struct span name)
{
	if (span_starts_with(name, "__"))
		name = span_skip(name, strlen("__"));
	if (span_ends_with(name, "_chk"))
		name.len -= strlen("_chk");
	if (span_ends_with(name, "_unlocked"))
		name.len -= strlen("_unlocked");
	return name;
}

enum transfer transfer_of(const struct trace_event *event)
{
	if (!is_io_category(event->cat.text))
		return TRANSFER_NONE;
	struct span name = plain_name(event->name.text);

	if (is_among(name, counting_bytes, ARRAY_SIZE(counting_bytes)))
		return TRANSFER_BYTES;
	return is_among(name, counting_items, ARRAY_SIZE(counting_items)) ? TRANSFER_ITEMS
									  : TRANSFER_NONE;
}
