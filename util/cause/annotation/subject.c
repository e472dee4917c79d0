#include "util/cause/annotation/subject.h"

#include "util/base/alloc.h"
#include "util/pair/names.h"

#include <limits.h>

#define MOST_LISTED 8

enum fit {
	FIT_NONE,
	FIT_PART, /* only good for a suggestion */
	FIT_UNSCOPED,
	FIT_WHOLE,
};

typedef ARRAY(struct definition) definition_list;

/* What was sampled on one side. */
struct survey {
	const struct side *side;
	struct dict spots;
	struct dict seen;
	definition_list functions;
};

/* Without debug information, a spot has one place, which only names its routine. */
static const place_list *places_of(struct subject *subject, int side, struct spot spot)
{
	subject->places.nr = 0;
	if (places_at(spot.binary, spot.address, &subject->places))
		return &subject->places;

	struct build_pair *pair = builds_find(&subject->builds, side, spot.binary);
	const struct routine_pair *routines = pair ? build_pair_at(pair, side, spot.address) : NULL;

	if (routines && routines->sides[side])
		array_push(&subject->places, (struct source_place){ routines->sides[side]->name });
	return &subject->places;
}

static struct definition definition_at(const struct source_place *place, struct binary *binary)
{
	return (struct definition){ place->function, place->home, place->first_line, binary };
}

/* Sets `out` to the bare name, in which template arguments stay only if `wanted` has some. */
static void take_plain_name(struct strbuf *out, const char *name, const char *wanted)
{
	struct span bare = symbol_bare_name(span_of(name));
	bool keeps_arguments = strchr(wanted, '<');
	int depth = 0;

	strbuf_reset(out);
	for (size_t i = 0; i < bare.len; i++) {
		depth += bare.at[i] == '<' && !keeps_arguments;
		if (!depth)
			strbuf_addch(out, bare.at[i]);
		depth -= depth && bare.at[i] == '>';
	}
}

static bool are_namesakes(const struct definition *a, const struct definition *b,
			  const char *wanted)
{
	struct strbuf own = { 0 }, other = { 0 };

	take_plain_name(&own, a->name, wanted);
	take_plain_name(&other, b->name, wanted);

	bool are_equal = span_equal(strbuf_span(&own), strbuf_span(&other));

	strbuf_release(&own);
	strbuf_release(&other);
	return are_equal;
}

/* The instances of a template are one function, unless the `wanted` name is that of one. */
static bool is_same(const struct definition *a, const struct definition *b, const char *wanted)
{
	if (!a->home || !b->home)
		return a->binary == b->binary && !strcmp(a->name, b->name);
	return a->first_line == b->first_line && !strcmp(basename(a->home), basename(b->home)) &&
	       are_namesakes(a, b, wanted);
}

const struct source_place *subject_place(struct subject *subject, int side, struct spot spot)
{
	if (!spot.binary || !subject->sides[side].name)
		return NULL;
	const place_list *places = places_of(subject, side, spot);

	array_for_each(place, places) {
		struct definition own = definition_at(place, spot.binary);

		if (is_same(&own, &subject->sides[side], subject->name))
			return place;
	}
	return NULL;
}

static void note_functions(struct survey *survey, struct subject *subject, int side,
			   struct spot spot)
{
	const place_list *places = places_of(subject, side, spot);

	array_for_each(place, places) {
		uintptr_t key[] = { (uintptr_t)place->function, (uintptr_t)place->home,
				    (uintptr_t)place->first_line };

		if (dict_add(&survey->seen, BYTES_OF(key)))
			array_push(&survey->functions, definition_at(place, spot.binary));
	}
}

/* Adds what tells it from its namesakes: "parse.c:12", or else the name of its object. */
static void add_origin(struct strbuf *out, const struct definition *function,
		       const struct side *side)
{
	const char *path = "";

	array_for_each(run, &side->runs)
		array_for_each(object, &run->objects)
			if (object->binary == function->binary)
				path = object->path;
	if (function->home)
		strbuf_addf(out, "%s:%d", basename(function->home), function->first_line);
	else
		strbuf_add(out, object_name(span_of(path)));
}

static enum fit fit_of_name(const char *name, const char *wanted)
{
	enum fit fit = strcasestr(name, wanted) ? FIT_PART : FIT_NONE;
	struct strbuf text = { 0 };

	take_plain_name(&text, name, wanted);

	struct span plain = strbuf_span(&text);

	if (!strcmp(name, wanted) || span_is(plain, wanted))
		fit = FIT_WHOLE;
	else if (span_ends_with(plain, wanted) &&
		 span_ends_with((struct span){ plain.at, plain.len - strlen(wanted) }, "::"))
		fit = FIT_UNSCOPED;
	strbuf_release(&text);
	return fit;
}

/* A name as subject_find() takes it, in its parts. */
struct wish {
	const char *whole;
	char *name, *origin; /* around the last '@', if there is one; the origin without its line */
	int line;	     /* or 0 */
};

static struct wish wish_parse(const char *whole)
{
	const char *at = strrchr(whole, '@');
	struct wish wish = { whole, must_strdup(whole) };

	if (!at)
		return wish;
	wish.name[at - whole] = '\0';
	wish.origin = wish.name + (at - whole) + 1;

	char *colon = strrchr(wish.origin, ':'), *end;
	long line = colon ? strtol(colon + 1, &end, 10) : 0;

	if (line > 0 && line <= INT_MAX && !*end) {
		wish.line = (int)line;
		*colon = '\0';
	}
	return wish;
}

static bool comes_from(const struct definition *function, const struct side *side,
		       const struct wish *wish)
{
	struct strbuf object = { 0 };

	if (function->home)
		return paths_agreement(function->home, wish->origin) &&
		       (!wish->line || function->first_line <= wish->line);
	add_origin(&object, function, side);

	bool agrees = span_is(strbuf_span(&object), basename(wish->origin));

	strbuf_release(&object);
	return agrees;
}

static enum fit fit_of(const struct definition *function, const struct side *side,
		       const struct wish *wish)
{
	enum fit fit = fit_of_name(function->name, wish->whole);

	if (fit || !wish->origin)
		return fit;
	fit = fit_of_name(function->name, wish->name);
	return fit && !comes_from(function, side, wish) ? FIT_PART : fit;
}

/* Fills `best` with the distinct functions that fit best. A line is in the last to start by then.
 */
static enum fit find_best(definition_list *best, const struct survey *survey, const char *wanted)
{
	struct wish wish = wish_parse(wanted);
	enum fit most = FIT_PART;
	int latest = 0;

	array_for_each(function, &survey->functions) {
		enum fit fit = fit_of(function, survey->side, &wish);
		int start = wish.line && fit > FIT_PART ? function->first_line : 0;
		int order = fit != most ? COMPARE(fit, most) : COMPARE(start, latest);
		bool is_known = false;

		if (order < 0)
			continue;
		if (order > 0)
			best->nr = 0;
		most = fit;
		latest = start;
		array_for_each(known, best)
			is_known |= is_same(known, function, wanted);
		if (!is_known && best->nr <= MOST_LISTED)
			array_push(best, *function);
	}
	free(wish.name);
	return best->nr ? most : FIT_NONE;
}

static int refuse(const char *wanted, enum fit fit, const definition_list *best,
		  const struct side *side, struct error *err)
{
	struct strbuf names = { 0 };

	for (size_t i = 0; i < MIN(best->nr, MOST_LISTED); i++) {
		strbuf_add_item(&names, best->at[i].name);
		if (fit > FIT_PART || strchr(wanted, '@')) {
			strbuf_addch(&names, '@');
			add_origin(&names, &best->at[i], side);
		}
	}
	if (best->nr > MOST_LISTED)
		strbuf_add_item(&names, "and more");
	if (fit > FIT_PART)
		error_format(err, "'%s' names several functions; choose from: %s", wanted,
			     names.at);
	else if (fit)
		error_format(err, "no sampled function is called '%s'; similar names: %s", wanted,
			     names.at);
	else
		error_format(err,
			     "no sampled function with a binary is called '%s'; -s function lists "
			     "the names",
			     wanted);
	strbuf_release(&names);
	return -1;
}

/* Returns the side on which the name was found, which is the new one if possible; or -1. */
static int choose(struct subject *subject, const struct survey surveys[2], const char *wanted,
		  struct error *err)
{
	definition_list best[2] = { 0 };
	enum fit fits[2] = { find_best(&best[0], &surveys[0], wanted),
			     find_best(&best[1], &surveys[1], wanted) };
	int side = fits[1] >= fits[0];

	if (fits[side] > FIT_PART && best[side].nr == 1)
		subject->sides[side] = best[side].at[0];
	else
		side = refuse(wanted, fits[side], &best[side], surveys[side].side, err);
	array_release(&best[0]);
	array_release(&best[1]);
	return side;
}

bool subject_has_host(const struct subject *subject, const struct build_pair *pair,
		      const struct routine_pair *routines)
{
	array_for_each(host, &subject->hosts)
		if (host->pair == pair && (!routines || host->routines == routines))
			return true;
	return false;
}

static void add_hosts(struct subject *subject, int side, const struct dict *spots)
{
	for (uint32_t id = 0; id < dict_size(spots); id++) {
		struct spot spot = spots_at(spots, id);
		struct host host = { builds_find(&subject->builds, side, spot.binary) };

		if (!host.pair || !subject_place(subject, side, spot))
			continue;
		host.routines = build_pair_at(host.pair, side, spot.address);
		if (host.routines && !subject_has_host(subject, host.pair, host.routines))
			array_push(&subject->hosts, host);
	}
}

const struct listing *host_listing(const struct host *host, int side)
{
	const struct routine *routine = host->routines->sides[side];

	return routine ? build_pair_listing(host->pair, routine) : NULL;
}

/* The function may have had no samples on this side. */
static void survey_hosts(struct survey *survey, struct subject *subject, int side)
{
	array_for_each(host, &subject->hosts) {
		const struct listing *listing = host_listing(host, side);

		for (size_t i = 0; listing && i < listing->instructions.nr; i++)
			note_functions(survey, subject, side,
				       (struct spot){ build_pair_binary(host->pair, side),
						      listing->instructions.at[i].address });
	}
}

/* Among namesakes, the file counts most, then the parameters, and then how near the lines are. */
static double kinship(const struct definition *a, const struct definition *b)
{
	return (a->home && b->home ? 4.0 * (double)paths_agreement(a->home, b->home) : 0) +
	       2 * !strcmp(a->name, b->name) + 1.0 / (1 + abs(a->first_line - b->first_line));
}

static bool was_renamed(const struct subject *subject, const char *old, const char *new)
{
	array_for_each(rename, &subject->renames)
		if (!strcmp((*rename)->baseline_name, old) && !strcmp((*rename)->name, new))
			return true;
	return false;
}

/* To show the function as added or removed, the side must be able to tell that it lacks it. */
static int find_counterpart(struct subject *subject, int side, const struct survey *survey,
			    struct error *err)
{
	const struct definition *known = &subject->sides[!side];
	struct build_pair *pair = builds_find(&subject->builds, !side, known->binary);
	struct definition *best = &subject->sides[side];
	bool can_tell = false;

	array_for_each(function, &survey->functions) {
		bool in_same_object = pair && function->binary == build_pair_binary(pair, side);
		bool is_near = in_same_object || (function->home && known->home &&
						  paths_agreement(function->home, known->home));

		bool is_kin = are_namesakes(function, known, subject->name) ||
			      was_renamed(subject, (side ? known : function)->name,
					  (side ? function : known)->name);

		if (is_near && is_kin &&
		    (!best->name || kinship(function, known) > kinship(best, known)))
			*best = *function;
		can_tell |= in_same_object && (function->home || !known->home);
	}
	if (best->name || can_tell)
		return 0;
	return error_set(err,
			 "'%s' lacks the binary or the debug information that would have '%s'; "
			 "--report annotates the other side alone",
			 survey->side->label, known->name);
}

static void survey_routine(struct survey *survey, struct subject *subject, int side,
			   struct host host)
{
	const struct listing *listing = host.routines ? host_listing(&host, side) : NULL;

	for (size_t i = 0; listing && i < listing->instructions.nr; i++) {
		struct spot spot = { build_pair_binary(host.pair, side),
				     listing->instructions.at[i].address };

		dict_add(&survey->spots, BYTES_OF(spot));
		note_functions(survey, subject, side, spot);
	}
}

static bool is_sampled(const struct survey *survey, const char *wanted)
{
	definition_list best = { 0 };
	enum fit fit = find_best(&best, survey, wanted);

	array_release(&best);
	return fit > FIT_PART;
}

/* A guess of --why may be too quick for any sample. It has a symbol, or is in a changed routine. */
static void survey_unsampled(struct survey *survey, struct subject *subject, int side)
{
	struct wish wish = wish_parse(subject->name);
	uint32_t nr_sampled = dict_size(&survey->spots);
	struct dict seen = { 0 };

	for (uint32_t id = 0; id < nr_sampled; id++) {
		struct spot spot = spots_at(&survey->spots, id);
		struct host host = { builds_find(&subject->builds, side, spot.binary) };

		host.routines = host.pair ? build_pair_at(host.pair, side, spot.address) : NULL;
		if (host.routines && host.routines->change == CODE_CHANGED &&
		    dict_add(&seen, BYTES_OF(host)))
			survey_routine(survey, subject, side, host);
	}
	array_for_each(pair, &subject->builds.pairs)
		survey_routine(survey, subject, side,
			       (struct host){ *pair, build_pair_named(*pair, wish.name) });
	dict_release(&seen);
	free(wish.name);
}

int subject_find(struct subject *subject, const char *name, const struct side *const sides[2],
		 const struct key_layout *layout, struct error *err)
{
	struct survey surveys[2] = { { sides[0] }, { sides[1] } };
	int found, ret = -1;

	subject->name = name;
	builds_pair(&subject->builds, sides[0], sides[1]);
	for (int side = 0; side < 2; side++) {
		struct survey *survey = &surveys[side];

		spots_gather(&survey->spots, sides[side], layout);
		for (uint32_t id = 0; id < dict_size(&survey->spots); id++)
			note_functions(survey, subject, side, spots_at(&survey->spots, id));
	}
	if (!is_sampled(&surveys[0], name) && !is_sampled(&surveys[1], name))
		survey_unsampled(&surveys[1], subject, 1);
	if (!dict_size(&surveys[0].spots) || !dict_size(&surveys[1].spots))
		found = error_set(err,
				  "'%s' has no addresses of code; it takes recordings of perf or "
				  "dft-record, with their binaries",
				  sides[dict_size(&surveys[0].spots) > 0]->label);
	else
		found = choose(subject, surveys, name, err);
	if (found >= 0) {
		add_hosts(subject, found, &surveys[found].spots);
		survey_hosts(&surveys[!found], subject, !found);
		ret = find_counterpart(subject, !found, &surveys[!found], err);
		add_hosts(subject, !found, &surveys[!found].spots);
	}
	for (int side = 0; side < 2; side++) {
		dict_release(&surveys[side].spots);
		dict_release(&surveys[side].seen);
		array_release(&surveys[side].functions);
	}
	return ret;
}

void subject_release(struct subject *subject)
{
	array_release(&subject->renames);
	array_release(&subject->hosts);
	array_release(&subject->places);
	builds_release(&subject->builds);
}
