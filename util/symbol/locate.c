#include "util/symbol/locate.h"

#include "util/base/alloc.h"
#include "util/symbol/debug/fetch.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

void search_path_init(struct search_path *search, const char *symfs, const char *cache)
{
	struct span root = span_of(symfs ? symfs : "");
	const char *home = getenv("HOME");

	*search = (struct search_path){ .flat = span_ends_with(root, ",flat") };
	if (search->flat || span_ends_with(root, ",hierarchy"))
		root = span_between(root.at, memrchr(root.at, ',', root.len));
	search->root = must_strndup(root.at, root.len);
	if (cache)
		search->cache = must_strdup(cache);
	else if (symfs || home)
		search->cache = must_asprintf("%s/.debug", symfs ? search->root : home);
}

void search_path_release(struct search_path *search)
{
	free(search->root);
	free(search->cache);
}

char *search_path_file(const struct search_path *search, const char *path)
{
	if (search->flat)
		return must_asprintf("%s/%s", search->root, basename(path));
	return must_asprintf("%s%s%s", search->root, *search->root && *path != '/' ? "/" : "",
			     path);
}

char *search_path_copy(const struct search_path *search, const char *path)
{
	char *copy = search->copies ? must_asprintf("%s%s", search->copies, path) : NULL;

	if (copy && access(copy, F_OK) == 0)
		return copy;
	free(copy);
	return NULL;
}

char *search_path_cached(const struct search_path *search, const char *build_id, const char *name)
{
	if (!search->cache || !*build_id)
		return NULL;
	return must_asprintf("%s/.build-id/%.2s/%s%s", search->cache, build_id, build_id + 2, name);
}

void located_release(struct located *found)
{
	elf_file_close(&found->file);
	free(found->path);
	found->path = NULL;
}

void locate_at(struct located *found, char *path, const char *build_id)
{
	if (found->path || !path || !elf_file_open(&found->file, path)) {
		free(path);
		return;
	}
	found->path = path;
	if (*build_id && !build_id_matches(build_id, strbuf_str(&found->file.build_id)))
		located_release(found);
}

/* A file that is simply absent is no surprise: the recording may come from another machine. */
static void explain_refusal(const char *path, const char *build_id, struct strbuf *problem)
{
	struct elf_file file;

	if (elf_file_open(&file, path))
		strbuf_addf(problem,
			    "'%s' has changed since it was recorded (build-id %s, now %s), so its "
			    "samples are unresolved; give the recorded build with --symfs DIR",
			    path, build_id, file.build_id.len ? file.build_id.at : "none");
	else if (errno != ENOENT && errno != ENOTDIR)
		strbuf_addf(problem, "cannot read symbols from '%s': %s", path,
			    errno == ENOEXEC ? "it is not an ELF file" : strerror(errno));
	elf_file_close(&file);
}

void locate_code(struct located *found, const struct search_path *search, const char *path,
		 const char *build_id, struct strbuf *problem)
{
	locate_at(found, search_path_cached(search, build_id, "/elf"), build_id);
	locate_at(found, search_path_cached(search, build_id, "/vdso"), build_id);
	locate_at(found, search_path_cached(search, build_id, ""), build_id);
	if (found->path || path[0] != '/')
		return;
	char *copy = search_path_copy(search, path);
	char *own = search_path_file(search, path);

	locate_at(found, copy ? must_strdup(copy) : NULL, build_id);
	/* Without a build-id, nothing shows that the original is still what was recorded. */
	if (!copy || *build_id)
		locate_at(found, must_strdup(own), build_id);
	if (!found->path) {
		locate_at(found, fetch_binary(build_id), build_id);
		found->was_fetched = found->path;
	}
	if (!found->path)
		explain_refusal(copy ? copy : own, build_id, problem);
	free(copy);
	free(own);
}

/* What a binary says about its separate debug file. */
struct debug_identity {
	const char *build_id;
	const char *link; /* its base name, or NULL */
	uint32_t checksum;
};

static uint32_t checksum_of(int fd)
{
	unsigned char block[16384];
	uLong sum = 0;
	ssize_t len;

	for (off_t at = 0; (len = pread(fd, block, sizeof(block), at)) > 0; at += len)
		sum = crc32(sum, block, (uInt)len);
	return (uint32_t)sum;
}

static void try_symbols(struct located *found, char *path, const struct debug_identity *identity)
{
	bool was_found = found->path;

	locate_at(found, path, identity->build_id);
	if (was_found || !found->path)
		return;
	if (!elf_file_has(&found->file, ".symtab") ||
	    (!*identity->build_id && checksum_of(found->file.fd) != identity->checksum))
		located_release(found);
}

void locate_symbols(struct located *found, const struct search_path *search, const char *path,
		    const struct located *code)
{
	struct debug_identity identity = { .build_id = strbuf_str(&code->file.build_id) };

	identity.link = dwelf_elf_gnu_debuglink(code->file.elf, &identity.checksum);
	const char *root = search->root, *id = identity.build_id, *link = identity.link;
	char *own = search_path_file(search, path);

	if (link) {
		int own_folder = (int)(basename(own) - own), folder = (int)(basename(path) - path);

		try_symbols(found, must_asprintf("%.*s%s", own_folder, own, link), &identity);
		try_symbols(found, must_asprintf("%.*s.debug/%s", own_folder, own, link),
			    &identity);
		try_symbols(found,
			    must_asprintf("%s" DEBUG_ROOT "%.*s%s", root, folder, path, link),
			    &identity);
	}
	if (*id) {
		try_symbols(found, search_path_cached(search, id, "/debug"), &identity);
		try_symbols(found, must_asprintf("%s" DEBUG_ROOT "%s.debug", root, path),
			    &identity);
		try_symbols(found, must_asprintf("%s" DEBUG_ROOT "%s", root, path), &identity);
		try_symbols(
			found,
			must_asprintf("%s" DEBUG_ROOT "/.build-id/%.2s/%s.debug", root, id, id + 2),
			&identity);
		try_symbols(found, must_strdup(own), &identity);
	}
	if (!found->path && !elf_file_has(&code->file, ".symtab"))
		try_symbols(found, fetch_debug_file(id), &identity);
	locate_at(found, must_strdup(code->path), id);
	free(own);
}

void locate_dwarf(struct located *found, const char *path, const char *build_id)
{
	struct located fetched = { 0 };

	locate_at(found, must_strdup(path), build_id);
	if (found->path && (elf_file_has(&found->file, ".debug_info") ||
			    elf_file_has(&found->file, ".zdebug_info")))
		return;
	locate_at(&fetched, fetch_debug_file(build_id), build_id);
	if (fetched.path) {
		located_release(found);
		*found = fetched;
	}
}
