#include "util/cause/why/blame.h"

#include "util/base/alloc.h"

/* The strength of each kind of claim. */
#define AT_CHANGED_LINE 1.0
#define CALLS_THE_LEAF 0.9 /* from a changed line, though the stack lacks its frame */
#define ON_THE_STACK 0.8
#define CALLS_OUT 0.65 /* likewise, but some other foreign function */
#define LEAST_CLAIM 0.4
#define MAY_CALL_OUT 0.3 /* only good for a guess */
#define KEPT_BY_A_CALL 0.75
#define KEPT_BY_A_CALL_FROM_THE_LINE 0.99

static const struct claim no_claim = { NO_ID, 0, NO_ID };

double edit_weight(enum edit edit)
{
	return edit == EDIT_CERTAIN ? 1 : edit == EDIT_LIKELY ? 0.75 : 0;
}

static struct claim better(struct claim inner, struct claim outer)
{
	return outer.strength > inner.strength ? outer : inner;
}

/* The code may not name the callee, as when it is called through a pointer. */
static bool is_old_call(const struct function *caller, uint32_t callee)
{
	size_t nr_old = caller->sides[0].edited_calls.nr, nr_new = caller->sides[1].edited_calls.nr;

	if (definition_count_calls(&caller->sides[1], callee))
		return !function_line_of_new_call(caller, callee);
	return nr_old && nr_new <= nr_old;
}

/* A changed line answers for all that it calls. Any other line answers less with each call. */
static struct claim inherit(const struct samples *samples, const struct program *program,
			    struct claim claim, uint32_t caller, struct source_frame callee)
{
	if (claim.node == NO_ID || samples_frame(samples, caller).function == callee.function)
		return claim;

	bool at_edit = samples_frame(samples, claim.node).changed_line;

	if (!callee.is_foreign)
		claim.strength *= at_edit ? KEPT_BY_A_CALL_FROM_THE_LINE : KEPT_BY_A_CALL;
	if (at_edit && caller == claim.node)
		claim.by_old_call =
			is_old_call(&program->functions.at[claim.function], callee.function);
	return claim;
}

static struct claim own_claim(const struct program *program, struct source_frame frame,
			      uint32_t node)
{
	enum edit edit = frame.is_foreign ? EDIT_NONE : program->functions.at[frame.function].edit;

	if (!edit || program->functions.at[frame.function].is_bystander)
		return no_claim;

	/* All of a new function is changed, but it may only hold what its caller did before. */
	bool at_edit = frame.changed_line && program->functions.at[frame.function].sides[0].binary;

	return (struct claim){ frame.function,
			       edit_weight(edit) * (at_edit ? AT_CHANGED_LINE : ON_THE_STACK),
			       node };
}

/*
 * A line that was rewritten around a call may have changed the call, but often has not. So an
 * edited function further in comes first, and keeps that line as its rival unless it is at its own
 * edit.
 */
static void contest(struct blame *blame, const struct program *program, struct claim own)
{
	bool takes_over = blame->claim.by_old_call && own.strength >= LEAST_CLAIM &&
			  own.function != blame->claim.function &&
			  program->functions.at[own.function].edit == EDIT_CERTAIN;

	if (takes_over)
		blame->rival = blame->claim;
	if (own.strength >= CALLS_THE_LEAF)
		blame->rival = no_claim;
	blame->claim = takes_over ? own : better(own, blame->claim);
}

static bool calls(const struct program *program, uint32_t caller, uint32_t callee)
{
	struct call call = { caller, callee };

	return dict_find(&program->call_ids, BYTES_OF(call)) != NO_ID;
}

/* A new call from an edited function to one that no sample shows in a changed object. */
typedef ARRAY(struct call) call_list;

static call_list find_calls_out(const struct samples *samples, const struct program *program)
{
	bool *is_local = must_calloc(program->functions.nr, sizeof(*is_local));
	call_list found = { 0 };

	array_for_each(frame, &samples->frames)
		is_local[frame->function] |= !frame->is_foreign;
	for (uint32_t id = 0; id < program->functions.nr; id++)
		array_for_each(call, &program->functions.at[id].sides[1].edited_calls)
			if (call->function != NO_ID && !is_local[call->function] &&
			    !program->functions.at[call->function].sides[1].binary)
				array_push(&found, (struct call){ id, call->function });
	free(is_local);
	return found;
}

static double strength_of_call(const struct samples *samples, const struct program *program,
			       struct call call, uint32_t caller, uint32_t entered)
{
	const struct function *functions = program->functions.at, *edited = &functions[call.caller];
	uint32_t routine = edited->symbol ? program_find(program, edited->symbol) : NO_ID;
	bool fits = caller == NO_ID || calls(program, caller, call.caller) ||
		    calls(program, caller, routine);

	if (call.callee == entered)
		return fits ? CALLS_THE_LEAF : CALLS_OUT;
	if (!fits || !edited->ran)
		return 0;
	if (functions[entered].is_unresolved)
		return CALLS_OUT;
	/* Without a stack, nothing ties the edit to a function that the program used already. */
	if (!samples->has_callers && functions[entered].ran_before)
		return MAY_CALL_OUT;
	/* A call that no sample shows may never be made, as of abort(), or go by another name. */
	return functions[call.callee].ran ? CALLS_OUT : MAY_CALL_OUT;
}

/*
 * libc keeps no frame pointer, so a stack skips the function that called into it, or ends there.
 * `caller` is the frame that it has in that place, or NO_ID.
 */
static struct claim claim_of_lost_frame(const struct samples *samples,
					const struct program *program, const call_list *calls_out,
					uint32_t caller, uint32_t entered)
{
	struct claim best = no_claim;

	array_for_each(call, calls_out)
		best = better(best,
			      (struct claim){
				      call->caller,
				      strength_of_call(samples, program, *call, caller, entered) *
					      edit_weight(program->functions.at[call->caller].edit),
				      NO_ID });
	return best;
}

static double *nearness_to_edits(const struct program *program)
{
	double *nearness = must_calloc(program->functions.nr, sizeof(*nearness));

	for (size_t id = 0; id < program->functions.nr; id++)
		nearness[id] = program->functions.at[id].is_bystander
				       ? 0
				       : edit_weight(program->functions.at[id].edit);
	program_spread(program, nearness);
	return nearness;
}

struct blame *blame_stacks(const struct samples *samples, const struct program *program)
{
	struct blame *blames = must_calloc(stacks_size(&samples->stacks), sizeof(*blames));
	call_list calls_out = find_calls_out(samples, program);
	double *nearness = nearness_to_edits(program);

	for (uint32_t node = 0; node < stacks_size(&samples->stacks); node++) {
		uint32_t parent = stacks_node(&samples->stacks, node).parent;
		struct source_frame frame = samples_frame(samples, node);
		struct blame *blame = &blames[node];

		*blame = parent == NO_ID ? (struct blame){ no_claim, no_claim } : blames[parent];
		blame->claim = inherit(samples, program, blame->claim, parent, frame);
		contest(blame, program, own_claim(program, frame, node));

		bool follows_local = parent != NO_ID && !samples_frame(samples, parent).is_foreign;
		bool is_adrift =
			parent == NO_ID ||
			(!follows_local && blame->spot == samples_frame(samples, parent).function);

		if (frame.is_foreign && (follows_local || parent == NO_ID))
			contest(blame, program,
				claim_of_lost_frame(samples, program, &calls_out,
						    follows_local ? blame->spot : NO_ID,
						    frame.function));
		else if (!frame.is_foreign && blame->claim.node == NO_ID)
			blame->claim = own_claim(program, frame, node);
		if (!frame.is_foreign || is_adrift)
			blame->spot = frame.function;
		blame->holds = blame->claim.strength >= LEAST_CLAIM &&
			       blame->claim.strength >= NEIGHBOURS_CLAIM * nearness[blame->spot];
	}
	array_release(&calls_out);
	free(nearness);
	return blames;
}
