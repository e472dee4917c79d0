/* The recorded machine's threads, processes and mapped objects, as of the last record applied. */
#ifndef UTIL_INPUT_FORMAT_PERF_DATA_MACHINE_H
#define UTIL_INPUT_FORMAT_PERF_DATA_MACHINE_H

#include "util/base/dict.h"
#include "util/input/format/perf/data/record.h"
#include "util/symbol/store.h"

struct map {
	uint64_t start, end;
	uint64_t offset; /* in the object, of `start` */
	uint32_t dso;
	bool executable;
};

/* Which object is mapped where. A zeroed address space is empty. */
struct address_space {
	ARRAY(struct map) maps; /* in order, and apart */

	/*
	 * For caches. The owner sets a new, unique version when a mapped address changes meaning.
	 */
	uint64_t version;
};

enum dso_kind {
	DSO_NAMELESS, /* there are no symbols to look for */
	DSO_FILE,
	DSO_VDSO,
	DSO_JIT,
	DSO_KERNEL,
	DSO_MODULE,
	DSO_FUNCTION, /* one function that the kernel made, such as a BPF program */
};

struct dso {
	enum dso_kind kind;
	const char *name;     /* for the report */
	const char *path;     /* for finding its build-id and its symbols */
	const char *build_id; /* empty unless its map record had one */
	struct file_number file;
	uint64_t nr_samples; /* of the processes that ran it as their program */
};

#define UNKNOWN_DSO 0

struct thread {
	uint32_t pid, tid;
	uint32_t process;
	bool exited;
	const char *comm, *first_comm; /* NULL until it is named */
};

struct process {
	struct address_space space;
	uint32_t nr_threads;
	uint32_t program; /* a dso */
	bool has_just_execed;
};

/* How many ended processes keep their maps, for samples that follow an exit. */
#define NR_LINGERING 256

struct machine {
	ARRAY(struct dso) dsos;
	ARRAY(struct thread) threads;
	ARRAY(struct process) processes; /* by id in `pids` */

	/* Modules lie over the kernel's map, which may claim all addresses. */
	struct address_space modules;
	struct map kernel;	   /* its offset is the run-time address of the anchor */
	const char *kernel_anchor; /* a symbol's name */

	uint32_t main_dso; /* the executable of the first process, after its last exec */

	struct dict dso_keys, strings, tids, pids;
	ARRAY(uint32_t) current_threads; /* by id in `tids` */
	uint32_t last_thread;
	uint64_t nr_versions;
	uint32_t main_pid;
	bool awaits_main;
	uint32_t lingering[NR_LINGERING]; /* the processes that ended last */
	size_t nr_ended;
};

void machine_init(struct machine *machine);

/* Ignores the records that do not concern it. Returns false for a malformed one. */
bool machine_apply(struct machine *machine, const struct record *record);

/* The index of a thread, which is added if it is new. */
uint32_t machine_thread(struct machine *machine, uint32_t pid, uint32_t tid);

static inline struct process *machine_process(const struct machine *machine, uint32_t thread)
{
	return &machine->processes.at[machine->threads.at[thread].process];
}

static inline struct address_space *machine_space(const struct machine *machine, uint32_t thread)
{
	return &machine_process(machine, thread)->space;
}

/* These give NULL for an address that is not mapped. */
const struct map *address_space_find(const struct address_space *space, uint64_t address);
const struct map *machine_find_kernel_map(const struct machine *machine, uint64_t address);

void machine_release(struct machine *machine);

#endif
