#include "util/symbol/unwind.h"

#include "util/base/alloc.h"
#include "util/base/dict.h"

#include <elfutils/libdwfl.h>

enum {
	NR_SESSIONS = 32,
	MOST_UNWOUND = 4096,
	MOST_REGISTERS = 32,
	ANY_THREAD = 1,
};

/* Registers are in perf's numbering. */
struct architecture {
	Elf64_Half machine;
	int sp, pc;
	int nr_registers;
	unsigned char by_dwarf_number[MOST_REGISTERS];
};

static const struct architecture architectures[] = {
	[UNWIND_X86_64] = { EM_X86_64,
			    7,
			    8,
			    17,
			    { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 } },
	[UNWIND_ARM64] = { EM_AARCH64, 31, 32, 32, { 0,	 1,  2,	 3,  4,	 5,  6,	 7,  8,	 9,  10,
						     11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
						     22, 23, 24, 25, 26, 27, 28, 29, 30, 31 } },
};

/* libdwfl's picture of one address space, which keeps the CFI that it has parsed. */
struct session {
	Dwfl *dwfl;
	uint64_t address_space;
	uint64_t last_use;
	struct dict placements; /* of the binaries reported to it */
	struct arena images;
};

struct unwinder {
	const struct architecture *arch;
	Elf64_Ehdr header; /* tells libdwfl the architecture, even where no binary is at hand */
	Elf *model;
	struct session sessions[NR_SESSIONS];
	uint64_t nr_uses;

	/* Of the call in progress. */
	struct session *session;
	const struct stack_copy *copy;
	uint64_t sp, pc;
	address_list *out;
	size_t nr_frames;
	bool ran_out; /* of the copy of the stack, since the last frame */
};

static bool read_register(const struct stack_copy *copy, int number, uint64_t *value)
{
	uint64_t bit = (uint64_t)1 << number;
	size_t at = sizeof(*value) * (size_t)__builtin_popcountll(copy->register_mask & (bit - 1));

	if (!(copy->register_mask & bit) || at + sizeof(*value) > copy->registers.len)
		return false;
	memcpy(value, copy->registers.at + at, sizeof(*value));
	return true;
}

static int open_code(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
		     char **path, Elf **elf)
{
	const struct binary_image *image = *userdata;

	(void)module, (void)name, (void)base, (void)path;
	*elf = elf_begin(image->fd, ELF_C_READ, NULL);
	return -1;
}

/* libdwfl's own search would trust files that were refused here, and ask debuginfod servers. */
static int open_frames(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
		       const char *path, const char *link, GElf_Word checksum, char **found)
{
	struct binary_image *image = *userdata;
	const char *frames = image->frames;

	(void)module, (void)name, (void)base, (void)path, (void)link, (void)checksum, (void)found;
	image->frames = NULL; /* a second call asks for a dwz file, which holds no CFI */
	return frames ? open_regular_file(frames) : -1;
}

static pid_t next_thread(Dwfl *dwfl, void *unwinder, void **thread)
{
	(void)dwfl;
	if (*thread)
		return 0;
	*thread = unwinder;
	return ANY_THREAD;
}

static bool read_memory(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *context)
{
	struct unwinder *unwinder = context;
	struct span stack = unwinder->copy->stack;
	uint64_t at = address - unwinder->sp;

	(void)dwfl;
	if (stack.len < sizeof(*word) || at > stack.len - sizeof(*word)) {
		unwinder->ran_out |= address > unwinder->sp;
		return false;
	}
	memcpy(word, stack.at + at, sizeof(*word));
	return true;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
	const struct unwinder *unwinder = context;
	Dwarf_Word value;

	for (int i = 0; i < unwinder->arch->nr_registers; i++)
		if (read_register(unwinder->copy, unwinder->arch->by_dwarf_number[i], &value) &&
		    !dwfl_thread_state_registers(thread, i, 1, &value))
			return false;
	dwfl_thread_state_register_pc(thread, unwinder->pc);
	return true;
}

static void end_session(struct session *session)
{
	dwfl_end(session->dwfl);
	dict_release(&session->placements);
	arena_release(&session->images);
	*session = (struct session){ 0 };
}

static struct session *session_for(struct unwinder *unwinder, uint64_t address_space)
{
	static const Dwfl_Callbacks files = { .find_elf = open_code,
					      .find_debuginfo = open_frames };
	static const Dwfl_Thread_Callbacks threads = {
		.next_thread = next_thread,
		.memory_read = read_memory,
		.set_initial_registers = set_registers,
	};
	struct session *oldest = unwinder->sessions;

	for (struct session *session = oldest; session < unwinder->sessions + NR_SESSIONS;
	     session++) {
		if (session->address_space == address_space)
			return session;
		if (session->last_use < oldest->last_use)
			oldest = session;
	}
	end_session(oldest);
	oldest->dwfl = must_alloc(dwfl_begin(&files));
	oldest->address_space = address_space;
	dwfl_attach_state(oldest->dwfl, unwinder->model, ANY_THREAD, &threads, unwinder);
	return oldest;
}

static void report_binary_at(struct unwinder *unwinder, uint64_t address)
{
	struct session *session = unwinder->session;
	uint32_t nr_known = dict_size(&session->placements);
	uint64_t linked = 0;
	struct binary *binary =
		unwinder->copy->find_binary(unwinder->copy->context, address, &linked);
	uint64_t bias = address - linked, placement[] = { (uintptr_t)binary, bias };
	void **userdata;

	if (!binary || dict_intern(&session->placements, BYTES_OF(placement)) < nr_known)
		return;
	struct binary_image *image = arena_alloc(&session->images, sizeof(*image));

	if (!binary_image(binary, image) || image->start + bias >= image->end + bias)
		return;
	dwfl_report_begin_add(session->dwfl);
	Dwfl_Module *module =
		dwfl_report_module(session->dwfl, "", image->start + bias, image->end + bias);

	if (dwfl_module_info(module, &userdata, NULL, NULL, NULL, NULL, NULL, NULL))
		*userdata = image;
	dwfl_report_end(session->dwfl, NULL, NULL);
}

static int take_frame(Dwfl_Frame *frame, void *context)
{
	struct unwinder *unwinder = context;
	bool interrupted;
	Dwarf_Addr pc;

	/* Asking whether it was interrupted already unwinds it, which needs its binary. */
	if (!dwfl_frame_pc(frame, &pc, NULL) || !pc)
		return DWARF_CB_ABORT;
	unwinder->ran_out = false;
	report_binary_at(unwinder, pc - (unwinder->nr_frames > 0));
	if (!dwfl_frame_pc(frame, &pc, &interrupted))
		return DWARF_CB_ABORT;
	if (unwinder->nr_frames)
		array_push(unwinder->out, pc - !interrupted);
	return ++unwinder->nr_frames < MOST_UNWOUND ? DWARF_CB_OK : DWARF_CB_ABORT;
}

bool unwind(struct unwinder *unwinder, const struct stack_copy *copy, address_list *out)
{
	if (!read_register(copy, unwinder->arch->pc, &unwinder->pc))
		return true;
	array_push(out, unwinder->pc);
	if (!read_register(copy, unwinder->arch->sp, &unwinder->sp))
		return true;
	unwinder->session = session_for(unwinder, copy->address_space);
	unwinder->session->last_use = ++unwinder->nr_uses;
	unwinder->copy = copy;
	unwinder->out = out;
	unwinder->nr_frames = 0;

	/* It fails where the copy of the stack ends; the frames up to there are good. */
	dwfl_getthread_frames(unwinder->session->dwfl, ANY_THREAD, take_frame, unwinder);
	return !unwinder->ran_out;
}

struct unwinder *unwinder_new(enum unwind_arch arch)
{
	struct unwinder *unwinder = must_calloc(1, sizeof(*unwinder));

	unwinder->arch = &architectures[arch];
	unwinder->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_machine = unwinder->arch->machine,
		.e_version = EV_CURRENT,
	};
	unwinder->model =
		must_alloc(elf_memory((char *)&unwinder->header, sizeof(unwinder->header)));
	return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
	if (!unwinder)
		return;
	for (size_t i = 0; i < NR_SESSIONS; i++)
		end_session(&unwinder->sessions[i]);
	elf_end(unwinder->model);
	free(unwinder);
}
