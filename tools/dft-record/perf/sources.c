#include "tools/dft-record/perf/sources.h"

#include "tools/common/message.h"
#include "tools/dft-record/folder.h"
#include "util/base/alloc.h"
#include "util/code/places.h"
#include "util/input/loader.h"
#include "util/symbol/store.h"

#include <errno.h>

enum {
	KEY_OBJECT,
	KEY_ADDRESS
};

struct keeper {
	struct dict seen; /* the addresses of symbols and of source files */
	place_list places;
	struct error err;
	bool has_failed;
};

static void keep_file(struct keeper *keeper, struct binary *binary, const char *path)
{
	const struct source_file *file = source_of(binary, path);

	if (!file || keeper->has_failed || !dict_add(&keeper->seen, BYTES_OF(file)))
		return;
	char *copy = source_tree_kept_path(binary_sources(binary), path);

	keeper->has_failed = folder_write_file(copy, file->text) < 0;
	if (keeper->has_failed)
		error_format(&keeper->err, "cannot keep the source '%s' as '%s': %s", path, copy,
			     strerror(errno));
	free(copy);
}

/* All of it, since what only one side spent time in is compared with the other side's source. */
static void keep_function(struct keeper *keeper, struct binary *binary, uint64_t sampled)
{
	const struct symbol *symbol = binary_symbol(binary, sampled);
	const char *latest = NULL;

	if (!symbol || !dict_add(&keeper->seen, BYTES_OF(symbol)) ||
	    !places_at(binary, sampled, &keeper->places))
		return;
	for (uint64_t address = symbol->start; address < symbol->end; address++) {
		if (!places_at(binary, address, &keeper->places) ||
		    keeper->places.at[0].path == latest)
			continue;
		latest = keeper->places.at[0].path;
		array_for_each(place, &keeper->places) {
			keep_file(keeper, binary, place->path);
			keep_file(keeper, binary, place->home);
		}
	}
}

static void keep_sampled(struct keeper *keeper, const struct hist *hist)
{
	array_for_each(key, &hist->keys.keys) {
		const struct object *object =
			objects_find(&hist->objects, hist_key_field(*key, KEY_OBJECT));
		struct span address = hist_key_field(*key, KEY_ADDRESS);

		if (object && object->binary && address.len)
			keep_function(keeper, object->binary, strtoull(address.at, NULL, 16));
	}
}

/* What is wrong with a recording is for the report to say. */
static void keep_run(struct keeper *keeper, const struct request *request, const char *path)
{
	struct input input = { 0 };
	struct error ignored;

	if (input_open(&input, path, &reader_perf_data, &ignored) == 0 &&
	    load_inputs(&input, 1, &(struct load_options){ request }, &ignored) == 0)
		keep_sampled(keeper, profile_hist(&input.profile, NULL, 0));
	input_release(&input);
}

void keep_sources(const struct manifest *manifest, const char *folder)
{
	char *cache = must_asprintf("%s/" BINARIES_FOLDER, folder);
	char *copies = must_asprintf("%s/" COPIES_FOLDER, folder);
	char *sources = must_asprintf("%s/" SOURCES_FOLDER, folder);
	const struct symbol_options files = {
		.cache = cache, .copies = copies, .sources = sources, .gathers_sources = true
	};
	struct request request = { .stacks = true,
				   .nr_inputs = 1,
				   .symbols = symbol_store_new(&files) };
	struct keeper keeper = { 0 };

	/* Even if it stays empty, it shows that the sources were judged. */
	mkdir(sources, 0777);
	key_layout_add_id(&request.key, FIELD_DSO);
	key_layout_add_id(&request.key, FIELD_ADDRESS);
	for (int side = 0; side < NR_SIDES; side++) {
		array_for_each(run, &manifest->runs[side]) {
			char *path = must_asprintf("%s/%s", folder, run->path);

			keep_run(&keeper, &request, path);
			free(path);
		}
	}
	if (keeper.has_failed)
		report_warning(keeper.err.message);
	array_release(&keeper.places);
	dict_release(&keeper.seen);
	symbol_store_free(request.symbols);
	free(sources);
	free(copies);
	free(cache);
}
