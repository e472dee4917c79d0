#include "util/base/array.h"

#include "util/base/alloc.h"

#include <string.h>

void *array_grow(void *items, size_t *cap, size_t wanted, size_t size)
{
	*cap = MAX(wanted, *cap + *cap / 2 + 2);
	return must_reallocarray(items, *cap, size);
}

void *array_pad(void *items, size_t *nr, size_t *cap, size_t wanted, size_t size)
{
	if (wanted > *cap)
		items = array_grow(items, cap, wanted, size);
	memset((char *)items + *nr * size, 0, (wanted - *nr) * size);
	*nr = wanted;
	return items;
}

void *array_trim(void *items, size_t *cap, size_t nr, size_t size)
{
	if (!nr || nr == *cap)
		return items;
	*cap = nr;
	return must_reallocarray(items, nr, size);
}

void *array_clone(const void *items, size_t size)
{
	return size ? memcpy(must_calloc(size, 1), items, size) : NULL;
}

void array_sort_items(void *items, size_t nr, size_t size,
		      int (*compare)(const void *, const void *, void *), void *context)
{
	const char *item = items;

	for (size_t i = 1; i < nr; i++, item += size) {
		if (compare(item, item + size, context) > 0) {
			qsort_r(items, nr, size, compare, context);
			break;
		}
	}
}
