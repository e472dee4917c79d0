#include "util/code/instruction.h"

#include "util/code/machine/body.h"

int listing_check(struct error *err)
{
	return disassembler_check(err);
}

bool listing_add(struct listing *listing, struct binary *binary, const struct symbol *symbol)
{
	struct image image;
	struct body body = { 0 };
	bool is_read = image_open(&image, binary) && body_read(&body, &image, &symbol, 1);

	if (is_read)
		body_list(&body, listing);
	body_release(&body);
	image_close(&image);
	return is_read;
}

void listing_release(struct listing *listing)
{
	array_release(&listing->instructions);
	arena_release(&listing->strings);
}
