#include "util/input/format/perf/data/machine.h"

#include "util/input/format/perf/object-name.h"
#include "util/symbol/elf-file.h"

/* The new map replaces what it overlaps, as nothing records an unmapping. True if it did. */
static bool address_space_map(struct address_space *space, const struct map *map)
{
	if (map->start >= map->end)
		return false;
	size_t first = array_upper_bound(&space->maps, end, map->start);
	size_t after = array_upper_bound(&space->maps, start, map->end - 1);
	size_t nr_later = space->maps.nr - after, nr_pieces = 0;
	struct map pieces[3];

	if (first < after && space->maps.at[first].start < map->start) {
		pieces[0] = space->maps.at[first];
		pieces[nr_pieces++].end = map->start;
	}
	pieces[nr_pieces++] = *map;
	if (first < after && space->maps.at[after - 1].end > map->end) {
		struct map *upper = &pieces[nr_pieces++];

		*upper = space->maps.at[after - 1];
		upper->offset += map->end - upper->start;
		upper->start = map->end;
	}
	array_reserve(&space->maps, space->maps.nr + nr_pieces);
	memmove(space->maps.at + first + nr_pieces, space->maps.at + after,
		nr_later * sizeof(*map));
	memcpy(space->maps.at + first, pieces, nr_pieces * sizeof(*map));
	space->maps.nr = first + nr_pieces + nr_later;
	return first < after;
}

const struct map *address_space_find(const struct address_space *space, uint64_t address)
{
	size_t index = array_upper_bound(&space->maps, end, address);

	if (index == space->maps.nr || space->maps.at[index].start > address)
		return NULL;
	return &space->maps.at[index];
}

static uint32_t add_dso(struct machine *machine, enum dso_kind kind, struct span name,
			struct span path, const char *build_id)
{
	struct dso dso = {
		.kind = kind,
		.name = dict_string(&machine->strings, name),
		.path = dict_string(&machine->strings, path),
		.build_id = dict_string(&machine->strings, span_of(build_id)),
	};
	uintptr_t key[] = { kind, (uintptr_t)dso.name, (uintptr_t)dso.path,
			    (uintptr_t)dso.build_id };
	uint32_t id = dict_intern(&machine->dso_keys, BYTES_OF(key));

	if (id == machine->dsos.nr)
		array_push(&machine->dsos, dso);
	return id;
}

static void renew(struct machine *machine, struct address_space *space)
{
	space->version = ++machine->nr_versions;
}

static uint32_t process_of(struct machine *machine, uint32_t pid)
{
	uint32_t id = dict_intern(&machine->pids, BYTES_OF(pid));

	if (id == machine->processes.nr)
		renew(machine, &array_add(&machine->processes)->space);
	return id;
}

static void name_thread(struct machine *machine, uint32_t index, struct span comm)
{
	struct thread *thread = &machine->threads.at[index];

	thread->comm = dict_string(&machine->strings, comm);
	if (!thread->first_comm)
		thread->first_comm = thread->comm;
}

/* Replaces any thread with that tid. */
static uint32_t start_thread(struct machine *machine, uint32_t pid, uint32_t tid)
{
	uint32_t id = dict_intern(&machine->tids, BYTES_OF(tid)),
		 process = process_of(machine, pid);

	machine->last_thread = (uint32_t)machine->threads.nr;
	array_push(&machine->threads,
		   (struct thread){ .pid = pid, .tid = tid, .process = process });
	array_extend(&machine->current_threads, (size_t)id + 1);
	machine->current_threads.at[id] = machine->last_thread;
	machine->processes.at[process].nr_threads++;
	return machine->last_thread;
}

uint32_t machine_thread(struct machine *machine, uint32_t pid, uint32_t tid)
{
	if (machine->threads.at[machine->last_thread].tid != tid) {
		uint32_t id = dict_find(&machine->tids, BYTES_OF(tid));

		if (id == NO_ID)
			return start_thread(machine, pid, tid);
		machine->last_thread = machine->current_threads.at[id];
	}
	return machine->last_thread;
}

void machine_init(struct machine *machine)
{
	*machine = (struct machine){ .main_pid = NO_ID, .kernel_anchor = "" };
	add_dso(machine, DSO_NAMELESS, span_of(OBJECT_UNKNOWN), span_of(""), "");
	renew(machine, &machine->modules);
	name_thread(machine, start_thread(machine, 0, 0), span_of("swapper"));
}

/* perf describes the process that it was pointed at before any other. */
static bool is_main_process(struct machine *machine, uint32_t pid)
{
	if (machine->main_pid == NO_ID) {
		machine->main_pid = pid;
		machine->awaits_main = true;
	}
	return pid == machine->main_pid;
}

static void apply_comm(struct machine *machine, uint16_t misc, struct cursor *body)
{
	uint32_t pid = take_u32(body), tid = take_u32(body);
	struct span comm = take_last_text(body);

	if (body->overrun)
		return;
	uint32_t thread = machine_thread(machine, pid, tid);
	struct span before = span_of(machine->threads.at[thread].comm);

	/* Old kernels do not mark an exec, but the first one ends the child's time as "perf". */
	if (is_main_process(machine, pid) &&
	    ((misc & PERF_RECORD_MISC_COMM_EXEC) || (pid == tid && span_is(before, "perf"))))
		machine->awaits_main = true;
	if (misc & PERF_RECORD_MISC_COMM_EXEC)
		machine_process(machine, thread)->has_just_execed = true;
	name_thread(machine, thread, comm);
}

static void apply_fork(struct machine *machine, uint16_t misc, struct cursor *body)
{
	uint32_t pid = take_u32(body), parent_pid = take_u32(body);
	uint32_t tid = take_u32(body), parent_tid = take_u32(body);

	if (body->overrun)
		return;
	uint32_t parent = machine_thread(machine, parent_pid, parent_tid);

	if (machine->threads.at[parent].pid != parent_pid)
		parent = start_thread(machine, parent_pid, parent_tid);
	uint32_t child = start_thread(machine, pid, tid);

	if (machine->threads.at[parent].comm)
		name_thread(machine, child, span_of(machine->threads.at[parent].comm));
	if (pid == parent_pid || pid != tid)
		return;
	struct address_space *space = machine_space(machine, child);

	machine_process(machine, child)->program = machine_process(machine, parent)->program;
	space->maps.nr = 0;
	renew(machine, space);
	if (!(misc & PERF_RECORD_MISC_FORK_EXEC))
		array_for_each(map, &machine_space(machine, parent)->maps)
			array_push(&space->maps, *map);
}

/* Samples can follow an exit, so a process keeps its maps until many others have ended. */
static void apply_exit(struct machine *machine, struct cursor *body)
{
	uint32_t pid = take_u32(body);

	take_u32(body); /* the parent */
	uint32_t index = machine_thread(machine, pid, take_u32(body));
	struct thread *thread = &machine->threads.at[index];

	if (body->overrun || thread->exited)
		return;
	thread->exited = true;
	if (--machine->processes.at[thread->process].nr_threads)
		return;
	uint32_t *slot = &machine->lingering[machine->nr_ended++ % NR_LINGERING];
	struct process *oldest = &machine->processes.at[*slot];

	if (!oldest->nr_threads) {
		array_release(&oldest->space.maps);
		renew(machine, &oldest->space);
	}
	*slot = thread->process;
}

static void map_kernel(struct machine *machine, struct map map, struct span path,
		       const char *build_id)
{
	struct strbuf name = { 0 };

	if (is_kernel_image(path)) {
		const char *bracket = memchr(path.at, ']', path.len), *end = path.at + path.len;

		map.dso = add_dso(machine, DSO_KERNEL, span_of(OBJECT_KERNEL),
				  span_of(OBJECT_KERNEL), build_id);
		if (!map.start && !map.end)
			map.end = UINT64_MAX;
		machine->kernel = map;
		machine->kernel_anchor = dict_string(
			&machine->strings, span_between(bracket ? bracket + 1 : end, end));
	} else if (span_starts_with(path, "/") || span_starts_with(path, "[")) {
		kernel_module_name(&name, path);
		map.dso = add_dso(machine, DSO_MODULE, strbuf_span(&name), path, build_id);
		map.offset = 0;
		address_space_map(&machine->modules, &map);
	}
	renew(machine, &machine->modules);
	strbuf_release(&name);
}

static uint32_t add_jit_dso(struct machine *machine, uint32_t pid)
{
	struct strbuf name = { 0 }, path = { 0 };

	strbuf_addf(&name, OBJECT_JIT_PREFIX "%d", (int)pid);
	strbuf_addf(&path, JIT_MAP_PREFIX "%d" JIT_MAP_SUFFIX, (int)pid);
	uint32_t dso = add_dso(machine, DSO_JIT, strbuf_span(&name), strbuf_span(&path), "");

	strbuf_release(&name);
	strbuf_release(&path);
	return dso;
}

static void map_user(struct machine *machine, uint32_t thread, struct map map, struct span path,
		     const char *build_id, struct file_number file)
{
	struct process *process = machine_process(machine, thread);
	struct address_space *space = &process->space;
	uint32_t pid = machine->threads.at[thread].pid;
	bool anonymous = is_anonymous_memory(path);

	if (anonymous && map.executable) {
		map.dso = add_jit_dso(machine, pid);
	} else if (span_is(path, OBJECT_VDSO)) {
		map.dso = add_dso(machine, DSO_VDSO, path, path, build_id);
		map.offset = 0;
	} else if (anonymous || !span_starts_with(path, "/")) {
		map.dso = path.len ? add_dso(machine, DSO_NAMELESS, path, path, "") : UNKNOWN_DSO;
	} else {
		map.dso = add_dso(machine, DSO_FILE, path, path, build_id);
		machine->dsos.at[map.dso].file = file;
		if (map.executable && process->has_just_execed) {
			process->program = map.dso;
			process->has_just_execed = false;
		}
		if (map.executable && is_main_process(machine, pid) && machine->awaits_main) {
			/* The earlier executable gave way to this one. */
			machine->dsos.at[machine->main_dso].nr_samples = 0;
			machine->main_dso = process->program = map.dso;
			machine->awaits_main = false;
		}
	}
	if (address_space_map(space, &map))
		renew(machine, space);
}

static void take_range(struct cursor *body, struct map *map, bool has_short_length)
{
	map->start = take_u64(body);
	uint64_t len = has_short_length ? take_u32(body) : take_u64(body);

	map->end = map->start + MIN(len, UINT64_MAX - map->start);
}

static void apply_mmap(struct machine *machine, const struct record *record, struct cursor *body)
{
	uint32_t pid = take_u32(body), tid = take_u32(body);
	struct map map = { .executable = !(record->misc & PERF_RECORD_MISC_MMAP_DATA) };
	struct strbuf build_id = { 0 };
	struct file_number file = { 0 };

	take_range(body, &map, false);
	map.offset = take_u64(body);
	if (record->type == PERF_RECORD_MMAP2) {
		struct span id = take_bytes(body, 4 + LONGEST_BUILD_ID);

		if (id.len && (record->misc & MISC_MMAP_BUILD_ID))
			build_id_format(&build_id,
					(struct span){ id.at + 4, MIN((unsigned char)id.at[0],
								      LONGEST_BUILD_ID) });
		else if (id.len)
			memcpy(&file, id.at, sizeof(file));
		take_u64(body); /* protection and flags */
	}
	struct span path = take_last_text(body);

	if (!body->overrun && record_mode(record) == PERF_RECORD_MISC_KERNEL)
		map_kernel(machine, map, path, strbuf_str(&build_id));
	else if (!body->overrun && record_mode(record) < PERF_RECORD_MISC_GUEST_KERNEL)
		map_user(machine, machine_thread(machine, pid, tid), map, path,
			 strbuf_str(&build_id), file);
	strbuf_release(&build_id);
}

static void apply_ksymbol(struct machine *machine, struct cursor *body)
{
	struct map map = { .executable = true };
	uint16_t type_and_flags[2];

	take_range(body, &map, true);
	take_into(body, type_and_flags, sizeof(type_and_flags));
	struct span name = take_last_text(body);

	if (!name.len || (type_and_flags[1] & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER))
		return;
	map.dso = add_dso(machine, DSO_FUNCTION, name, name, "");
	address_space_map(&machine->modules, &map);
	renew(machine, &machine->modules);
}

bool machine_apply(struct machine *machine, const struct record *record)
{
	struct cursor body = { record->body };

	if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
		apply_mmap(machine, record, &body);
	else if (record->type == PERF_RECORD_COMM)
		apply_comm(machine, record->misc, &body);
	else if (record->type == PERF_RECORD_FORK)
		apply_fork(machine, record->misc, &body);
	else if (record->type == PERF_RECORD_EXIT)
		apply_exit(machine, &body);
	else if (record->type == PERF_RECORD_KSYMBOL)
		apply_ksymbol(machine, &body);
	return !body.overrun;
}

const struct map *machine_find_kernel_map(const struct machine *machine, uint64_t address)
{
	const struct map *map = address_space_find(&machine->modules, address);

	if (!map && address >= machine->kernel.start && address < machine->kernel.end)
		return &machine->kernel;
	return map;
}

void machine_release(struct machine *machine)
{
	array_for_each(process, &machine->processes)
		array_release(&process->space.maps);
	array_release(&machine->processes);
	array_release(&machine->threads);
	array_release(&machine->current_threads);
	array_release(&machine->dsos);
	array_release(&machine->modules.maps);
	dict_release(&machine->dso_keys);
	dict_release(&machine->strings);
	dict_release(&machine->tids);
	dict_release(&machine->pids);
}
