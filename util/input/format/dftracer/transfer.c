#include "util/input/format/dftracer/transfer.h"

enum transfer transfer_of(const struct trace_event *event)
{
#define NAME(text)                     \
	{                              \
		text, sizeof(text) - 1 \
	}
	static const struct span calls[] = {
		NAME("read"),	 NAME("write"),	   NAME("pread"),
		NAME("pwrite"),	 NAME("pread64"),  NAME("pwrite64"),
		NAME("readv"),	 NAME("writev"),   NAME("preadv"),
		NAME("pwritev"), NAME("preadv2"),  NAME("pwritev2"),
		NAME("recv"),	 NAME("send"),	   NAME("recvfrom"),
		NAME("sendto"),	 NAME("recvmsg"),  NAME("sendmsg"),
		NAME("splice"),	 NAME("sendfile"), NAME("copy_file_range"),
	};
#undef NAME
	struct span name = event->name.text;

	if (!is_io_category(event->cat.text))
		return TRANSFER_NONE;
	for (size_t i = 0; i < ARRAY_SIZE(calls); i++)
		if (span_equal(name, calls[i]))
			return TRANSFER_BYTES;
	return span_is(name, "fread") || span_is(name, "fwrite") ? TRANSFER_ITEMS : TRANSFER_NONE;
}
