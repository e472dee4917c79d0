#include "util/input/format/perf/data/callchain.h"

void callchain_start(struct callchain *chain, struct resolver *resolver, uint32_t thread,
		     const struct sample *sample)
{
	*chain = (struct callchain){ chain->frames, thread, sample->mode };
	chain->frames.nr = 0;
	array_push(&chain->frames, resolver_leaf(resolver, sample->mode, sample->ip));
}

/*
 * A precise event's chain starts a little after its sample, perhaps even in the kernel. So the
 * leaf is the first address in the sample's own mode, whatever its value.
 */
static void add_address(struct callchain *chain, struct resolver *resolver, int mode,
			uint64_t address)
{
	if (!chain->past_leaf && mode == chain->mode) {
		chain->past_leaf = true;
		return;
	}
	if (mode != PERF_RECORD_MISC_USER && chain->mode == PERF_RECORD_MISC_USER)
		return;
	uint32_t frame = resolver_frame(resolver, mode, address);

	if (frame != NO_ID)
		array_push(&chain->frames, frame);
	else if (mode == PERF_RECORD_MISC_USER)
		chain->broken = true;
}

static int mode_of_marker(uint64_t marker)
{
	if (marker == PERF_CONTEXT_USER)
		return PERF_RECORD_MISC_USER;
	return marker == PERF_CONTEXT_KERNEL ? PERF_RECORD_MISC_KERNEL
					     : PERF_RECORD_MISC_CPUMODE_UNKNOWN;
}

/* A return address may lie past the end of its function or its line, so look just before it. */
static void add_recorded(struct callchain *chain, struct resolver *resolver, struct span addresses,
			 int mode, bool with_user)
{
	bool returns = false;

	for (struct cursor cursor = { addresses }; cursor.rest.len;) {
		uint64_t address = take_u64(&cursor);

		if (address == CONTEXT_USER_DEFERRED) {
			chain->cookie = take_u64(&cursor);
		} else if (address >= PERF_CONTEXT_MAX) {
			mode = mode_of_marker(address);
			returns = false;
		} else if (address && (with_user || mode != PERF_RECORD_MISC_USER)) {
			add_address(chain, resolver, mode, address - returns);
			returns = true;
		}
	}
}

/* The newest call's target stands for the function that was running. */
static void add_branches(struct callchain *chain, struct resolver *resolver, struct span branches)
{
	for (struct cursor cursor = { branches }; cursor.rest.len;) {
		bool newest = cursor.rest.len == branches.len;
		uint64_t from = take_u64(&cursor), to = take_u64(&cursor);

		take_u64(&cursor); /* flags */
		if (newest)
			add_address(chain, resolver, PERF_RECORD_MISC_USER, to);
		if (from)
			add_address(chain, resolver, PERF_RECORD_MISC_USER, from);
	}
}

static const struct frame_rule *find_rule(void *resolver, uint64_t address)
{
	return resolver_rule(resolver, address);
}

/* A killed recording does not name its architecture, but perf's choice of registers tells. */
static const struct architecture *architecture_of(const char *arch, uint64_t registers)
{
	const uint64_t all_of_x86_64 = 0xff0fff, all_of_arm64 = 0x1ffffffff;

	if (*arch ? !strcmp(arch, "x86_64") : registers == all_of_x86_64)
		return &unwind_x86_64;
	if (*arch ? !strcmp(arch, "aarch64") || !strcmp(arch, "arm64") : registers == all_of_arm64)
		return &unwind_arm64;
	return NULL;
}

static void add_unwound(struct callchain *chain, struct chain_builder *builder,
			uint64_t register_mask, const struct sample_stacks *stacks)
{
	struct resolver *resolver = builder->resolver;

	if (!builder->arch)
		builder->arch =
			architecture_of(setup_text(resolver->setup, FEATURE_ARCH), register_mask);
	if (!builder->arch || stacks->register_abi != PERF_SAMPLE_REGS_ABI_64) {
		builder->nr_not_unwound++;
		return;
	}
	const struct stack_copy copy = {
		.arch = builder->arch,
		.register_mask = register_mask,
		.registers = stacks->registers,
		.stack = stacks->stack,
		.find_rule = find_rule,
		.context = resolver,
	};

	builder->unwound.nr = 0;
	chain->broken |= !unwind(&copy, &builder->unwound);
	array_for_each(address, &builder->unwound)
		add_address(chain, resolver, PERF_RECORD_MISC_USER, *address);
}

void callchain_add_callers(struct callchain *chain, struct chain_builder *builder,
			   const struct perf_event_attr *attr, const struct sample_stacks *stacks)
{
	bool has_copy = stacks->registers.len && stacks->stack.len;

	add_recorded(chain, builder->resolver, stacks->chain, chain->mode,
		     !has_copy && !stacks->branches.len);
	if (has_copy)
		add_unwound(chain, builder, attr->sample_regs_user, stacks);
	else
		add_branches(chain, builder->resolver, stacks->branches);
}

void callchain_add_deferred(struct callchain *chain, struct resolver *resolver,
			    struct span addresses)
{
	add_recorded(chain, resolver, addresses, PERF_RECORD_MISC_USER, true);
}

void chain_builder_release(struct chain_builder *builder)
{
	array_release(&builder->unwound);
}
