#include "util/symbol/store.h"

#include "util/base/alloc.h"
#include "util/base/dict.h"
#include "util/symbol/host.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

/* Has a lock of its own, so that threads load different binaries at once. */
struct shelf {
	pthread_mutex_t lock;
	struct binary *binary;
};

struct symbol_store {
	struct symbol_options options;
	struct search_path search;

	pthread_mutex_t lock;
	struct dict sources;
	ARRAY(struct shelf *) shelves; /* by id in `sources` */
};

struct symbol_store *symbol_store_new(const struct symbol_options *options)
{
	struct symbol_store *store = must_calloc(1, sizeof(*store));

	elf_version(EV_CURRENT);
	store->options = *options;
	search_path_init(&store->search, options->symfs, options->cache);
	store->search.copies = options->copies;
	store->search.sources = options->sources;
	store->search.gathers_sources = options->gathers_sources;
	pthread_mutex_init(&store->lock, NULL);
	return store;
}

void symbol_store_free(struct symbol_store *store)
{
	if (!store)
		return;
	array_for_each(shelf, &store->shelves) {
		binary_free((*shelf)->binary);
		pthread_mutex_destroy(&(*shelf)->lock);
		free(*shelf);
	}
	array_release(&store->shelves);
	dict_release(&store->sources);
	search_path_release(&store->search);
	pthread_mutex_destroy(&store->lock);
	free(store);
}

static int check_path(const char *flag, const char *path, mode_t type, struct error *err)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return error_set(err, "%s %s: %s", flag, path, strerror(errno));
	if ((status.st_mode & S_IFMT) != type)
		return error_set(err, "%s %s: it is not a %s", flag, path,
				 type == S_IFDIR ? "directory" : "regular file");
	return 0;
}

int symbol_store_check(const struct symbol_store *store, struct error *err)
{
	if (store->options.symfs && check_path("--symfs", store->search.root, S_IFDIR, err) < 0)
		return -1;
	if (store->options.kallsyms)
		return check_path("--kallsyms", store->options.kallsyms, S_IFREG, err);
	return 0;
}

static struct shelf *shelf_for(struct symbol_store *store, const struct binary_source *source)
{
	char *key = must_asprintf("%d %d %s %s", source->kind, source->is_from_host,
				  source->build_id, source->path);

	pthread_mutex_lock(&store->lock);
	uint32_t id = dict_intern(&store->sources, span_of(key));

	if (id == store->shelves.nr) {
		array_push(&store->shelves, must_calloc(1, sizeof(struct shelf)));
		pthread_mutex_init(&array_last(&store->shelves)->lock, NULL);
	}
	struct shelf *shelf = store->shelves.at[id];

	pthread_mutex_unlock(&store->lock);
	free(key);
	return shelf;
}

/*
 * Inodes tell files apart only on one device, and a container's files have their own. A file
 * under --symfs is a copy in any case.
 */
static bool was_replaced(const struct symbol_store *store, const struct recorded_binary *recorded,
			 const struct stat *status, struct strbuf *warning)
{
	const struct file_number *file = &recorded->file;

	if (*store->search.root || !file->inode || file->inode == status->st_ino ||
	    !is_later(status->st_ctim, recorded->written))
		return false;
	if (makedev(file->major, file->minor) == status->st_dev)
		return true;
	strbuf_addf(warning,
		    "'%s' was recorded on another file system and without a build-id; it is taken "
		    "to be the same build, which --force confirms",
		    recorded->path);
	return false;
}

/* Without a build-id, only its age can tell that a file was rebuilt or moved into place. */
static bool may_be_rebuilt(const struct symbol_store *store, const struct recorded_binary *recorded,
			   struct strbuf *warning)
{
	struct stat status;

	if (recorded->kind != BINARY_FILE || *recorded->build_id || store->options.force ||
	    !recorded->written.tv_sec)
		return false;
	char *path = search_path_file(&store->search, recorded->path);
	char *copy = search_path_copy(&store->search, recorded->path);
	bool newer = !copy && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
		     (is_later(status.st_mtim, recorded->written) ||
		      was_replaced(store, recorded, &status, warning));

	if (newer)
		strbuf_addf(warning,
			    "'%s' is newer than a recording that has no build-id for it, so its "
			    "samples there are unresolved; if it is the same build, use --force",
			    path);
	free(copy);
	free(path);
	return newer;
}

static bool is_from_host(const struct symbol_store *store, const struct recorded_binary *recorded)
{
	if (*recorded->build_id ||
	    (recorded->kind != BINARY_KERNEL && recorded->kind != BINARY_VDSO))
		return false;
	return *recorded->kernel_release ? host_kernel_has_release(recorded->kernel_release)
					 : store->options.force;
}

struct binary *symbol_store_find(struct symbol_store *store, const struct recorded_binary *recorded,
				 struct strbuf *warning)
{
	const struct binary_source source = {
		.kind = recorded->kind,
		.path = recorded->path,
		.build_id = recorded->build_id,
		.kallsyms = store->options.kallsyms,
		.is_from_host = is_from_host(store, recorded),
	};

	if (may_be_rebuilt(store, recorded, warning))
		return NULL;
	struct shelf *shelf = shelf_for(store, &source);

	pthread_mutex_lock(&shelf->lock);
	if (!shelf->binary)
		shelf->binary = binary_load(&source, &store->search);
	pthread_mutex_unlock(&shelf->lock);
	if (warning->len && *binary_problem(shelf->binary))
		strbuf_addstr(warning, "; ");
	strbuf_addstr(warning, binary_problem(shelf->binary));
	return shelf->binary;
}
