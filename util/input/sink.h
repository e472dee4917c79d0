/*
 * A reader hands what it finds in one file to a sink, which keys and accumulates it. The sink
 * copies what it keeps. Field values must hold no NUL.
 */
#ifndef UTIL_INPUT_SINK_H
#define UTIL_INPUT_SINK_H

#include "util/input/profile.h"
#include "util/input/shortcuts.h"

struct sink {
	const struct request *request;
	const char *path;
	size_t input; /* which of the user's paths the file belongs to, from 0 */
	struct profile profile;
	struct trace_place *place; /* of the file in its run, for traces; may be NULL */
	struct shape_pool
		*shape_pool; /* for traces, shared by the files of one request; may be NULL */
	bool is_untimely;    /* the current record lies outside the request's times */

	/*
	 * Where records go. For a file with several sides or runs, the reader points this at the
	 * profile_hist() of each in turn.
	 */
	struct hist *hist;

	/* Before it adds a record, the reader sets each field that it offers and the sink wants. */
	struct span fields[NR_FIELD_IDS];

	/*
	 * If the reader rewords a field for the key, it puts the original here, for queries to see.
	 */
	struct span recorded[NR_FIELD_IDS];

	/* Lets queries see the members of a record that are not fields, as in a trace. */
	struct query_value (*member)(void *record, struct span name);
	void *record;

	field_set wanted;
	bool is_by_function; /* the key has FIELD_FUNCTION, so each inlined function is a frame */
	struct shortcuts shortcuts;
	struct span dso_path;
	struct strbuf key, window;
	ARRAY(uint32_t) frame_keys; /* by a frame's index, its key plus one, or 0 */
	struct dict judged_names;
	struct strbuf nodes; /* the value of FIELD_NODES for each of them */
	struct query_record querying;
};

/* One level of a call stack. */
struct frame {
	struct span symbol;   /* UNRESOLVED if the address has none */
	struct span dso;      /* the path; the key takes its base name */
	struct span function; /* perhaps one that is inlined; if empty, the symbol */
	struct span srcline, srcfile, address;
	char origin; /* perf's mark: '.' for user code, 'k' for the kernel; 0 if unknown */
};

/*
 * One or more frames, innermost first. A reader that keeps one table of its distinct frames gives
 * their indexes, so that each is keyed only once. An index must keep its meaning.
 */
struct call_stack {
	const struct frame *frames;
	const uint32_t *indexes; /* NULL if the frames are in order */
	size_t depth;
};

/* Where the costs of a stack go in the current hist. */
struct stack_place {
	uint32_t key;  /* NO_ID if a filter rejects the stack */
	uint32_t node; /* also NO_ID then, or if stacks are not requested */
};

/* The most frames in one stack. A runaway recursion in 8 MiB of stack reaches about this many. */
#define MOST_FRAMES 250000

/* For a reader to call as a stack grows, if its format sets no lower bound. */
int check_stack_depth(size_t nr_frames, struct error *err);

void sink_init(struct sink *sink, const struct request *request, const char *path, size_t input);

static inline bool sink_wants(const struct sink *sink, int field)
{
	return sink->wanted & FIELD_BIT(field);
}

/* Do the filters and the query keep a record with the current fields? */
bool sink_passes(struct sink *sink);

/* The id in `hist` of the key that the current fields make; NO_ID if a filter rejects them. */
uint32_t sink_key(struct sink *sink);

/* Adds one measured value. The key may be NO_ID. */
void sink_add_value(struct sink *sink, size_t metric, uint32_t key, number value);

/*
 * Finds where a stack's costs go. The frames supply their own fields, and filters judge the
 * innermost frame. Unless stacks are requested, the first frame is enough, or the first two if
 * FIELD_PARENT is wanted. The caller must then add some cost to the place.
 */
struct stack_place sink_place(struct sink *sink, struct call_stack stack);
void sink_add_cost(struct sink *sink, size_t metric, struct stack_place place, struct cost cost);

/* Does sink_place() and sink_add_cost() in one step, for frames that are in order. */
void sink_add_stack(struct sink *sink, size_t metric, const struct frame *frames, size_t nr_frames,
		    struct cost cost);

/* Counts a line that could not be used. */
void sink_skip_line(struct sink *sink, uint64_t line, const char *cause);

/* Notes that the file is not whole. */
void sink_damage(struct sink *sink, const char *cause);

void sink_warn(struct sink *sink, const char *format, ...) PRINTF(2, 3);

/* Forgets all that was added, to read the file again. */
void sink_reset(struct sink *sink);

void sink_release(struct sink *sink);

#endif
