#include "tools/dft-record/perf/copies.h"

#include "tools/common/message.h"
#include "tools/dft-record/folder.h"
#include "util/base/alloc.h"
#include "util/input/format/perf/data/machine.h"
#include "util/input/format/perf/data/recording.h"
#include "util/symbol/elf-file.h"

#include <errno.h>
#include <unistd.h>
#include <xxhash.h>

struct original {
	char *path;
	uint64_t hash; /* of its contents */
	bool has_changed;
};

static bool describes_a_map(uint32_t type)
{
	return type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2;
}

static void apply_record(void *machine, const struct record *record)
{
	machine_apply(machine, record);
}

/* What is wrong with a recording is for the report to say. */
static void read_maps(const char *path, struct machine *machine)
{
	const struct request request = { 0 };
	struct sink sink = { .request = &request, .path = path };
	struct recording recording = { &sink, { NULL, apply_record, describes_a_map, machine } };
	struct source source;
	struct error ignored;

	if (source_open(&source, path, &ignored) == 0 &&
	    recording_open(&recording, &source, &ignored) == 0)
		recording_play(&recording, &ignored);
	recording_release(&recording);
	source_close(&source);
	sink_release(&sink);
}

static bool needs_copy(const struct dso *dso)
{
	struct elf_file file = { 0 };
	struct stat status;

	/* Anyone can put a file where a JIT's map is expected. */
	if (dso->kind == DSO_JIT)
		return lstat(dso->path, &status) == 0 && S_ISREG(status.st_mode) &&
		       (status.st_uid == geteuid() || status.st_uid == 0);
	bool lacks_id =
		dso->kind == DSO_FILE && elf_file_open(&file, dso->path) && !file.build_id.len;

	elf_file_close(&file);
	return lacks_id;
}

static uint64_t hash_contents(int fd)
{
	char block[16384];
	uint64_t hash = 0;
	ssize_t len;

	for (off_t at = 0; (len = pread(fd, block, sizeof(block), at)) > 0; at += len)
		hash = XXH3_64bits_withSeed(block, (size_t)len, hash);
	return hash;
}

static struct original *find_original(const original_list *originals, const char *path)
{
	array_for_each(original, originals)
		if (!strcmp(original->path, path))
			return original;
	return NULL;
}

/* The report trusts a copy, so one that is wrong for some runs is worse than none. */
static void disown(struct original *original, const char *copy)
{
	struct error text;

	original->has_changed = true;
	unlink(copy);
	error_format(
		&text,
		"'%s' changed between runs and has no build-id, so no copy of it is kept; link "
		"it with -Wl,--build-id",
		original->path);
	report_warning(text.message);
}

static int keep(original_list *originals, const char *folder, const char *path, struct error *err)
{
	struct original *known = find_original(originals, path);
	int from = open_regular_file(path), ret = 0;

	if (from < 0)
		return 0;
	char *copy = must_asprintf("%s/" COPIES_FOLDER "%s", folder, path);
	uint64_t hash = hash_contents(from);

	if (!known) {
		array_push(originals, (struct original){ must_strdup(path), hash });
		if (folder_copy_file(from, copy) < 0)
			ret = error_set(err, "cannot copy '%s' to '%s': %s", path, copy,
					strerror(errno));
	} else if (known->hash != hash && !known->has_changed) {
		disown(known, copy);
	}
	close(from);
	free(copy);
	return ret;
}

int copies_keep(original_list *originals, const char *folder, const char *recording,
		struct error *err)
{
	struct machine machine;
	int ret = 0;

	elf_version(EV_CURRENT);
	machine_init(&machine);
	read_maps(recording, &machine);
	array_for_each(dso, &machine.dsos)
		if (ret == 0 && needs_copy(dso))
			ret = keep(originals, folder, dso->path, err);
	machine_release(&machine);
	return ret;
}

void copies_release(original_list *originals)
{
	array_for_each(original, originals)
		free(original->path);
	array_release(originals);
}
