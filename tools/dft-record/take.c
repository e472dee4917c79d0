#include "tools/dft-record/take.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

struct take {
	const struct plan *plan;
	const struct perf *perf;
	struct part *parts, *end;
};

static int start_held(struct child *child, const char *script, const char *log, int cpu,
		      struct error *err)
{
	if (child_start(child, script, log, cpu, err) < 0)
		return -1;
	if (child_await_hold(child))
		return 0;
	child_wait(child);
	return child_check(child, err) < 0 ? -1 : error_set(err, "it ended before it was ready");
}

static int prepare(const struct take *take, struct part *part, int cpu, struct error *err)
{
	struct strbuf script = { 0 };

	unlink(part->log);
	script_enter(&script, part->directory);
	recorder_command_script(take->plan, part->command, part->path, &script);
	int ret = start_held(&part->runner, script.at, part->log, cpu, err);

	if (ret == 0 && take->perf->works) {
		strbuf_reset(&script);
		recorder_perf_script(take->plan, take->perf, part->runner.pid, part->path, &script);
		ret = start_held(&part->perf, script.at, part->log, ANY_CPU, err);
	}
	strbuf_release(&script);
	return ret;
}

static bool has_runners(const struct take *take)
{
	for (const struct part *part = take->parts; part < take->end; part++)
		if (part->runner.pid)
			return true;
	return false;
}

/* Returns early with the part whose command or perf fails. */
static const struct part *play(const struct take *take, struct error *err)
{
	for (struct part *part = take->parts; part < take->end; part++)
		child_release(&part->runner);
	while (has_runners(take)) {
		const struct child *ended = child_wait_any();

		for (const struct part *part = take->parts; part < take->end; part++)
			if ((ended == &part->runner || ended == &part->perf) &&
			    child_check(ended, err) < 0)
				return part;
	}
	return NULL;
}

/* Only now may a perf finish: its last work would disturb the other command of a duet. */
static void wind_up(const struct take *take)
{
	for (struct part *part = take->parts; part < take->end; part++) {
		/* After an interrupt, the commands have had the user's own signal. */
		if (!process_interrupt())
			child_signal(&part->runner, SIGTERM);
		child_release(&part->runner);
		child_release(&part->perf);
	}
	while (child_wait_any())
		;
}

static number nanoseconds(struct timeval time)
{
	return (number)time.tv_sec * 1e9L + (number)time.tv_usec * 1e3L;
}

static void note_costs(struct part *part, bool ran_alone)
{
	const struct child *runner = &part->runner;

	part->costs[COST_WALL_TIME] =
		ran_alone ? round((runner->ended - runner->released) * 1e9) : NAN;
	part->costs[COST_USER_TIME] = nanoseconds(runner->usage.ru_utime);
	part->costs[COST_SYSTEM_TIME] = nanoseconds(runner->usage.ru_stime);
	part->costs[COST_PEAK_MEMORY] = (number)runner->usage.ru_maxrss * 1024;
}

const struct part *take_run(const struct plan *plan, const struct perf *perf, struct part *parts,
			    size_t nr_parts, struct error *err)
{
	const struct take take = { plan, perf, parts, parts + nr_parts };
	const struct part *failed = NULL;
	/* The CPU that the scheduler chose for this process is permitted, and seldom the busiest.
	 */
	int cpu = nr_parts > 1 ? MAX(sched_getcpu(), 0) : ANY_CPU;

	for (size_t i = 0; i < nr_parts && !failed; i++)
		if (prepare(&take, &parts[i], cpu, err) < 0)
			failed = &parts[i];
	if (!failed)
		failed = play(&take, err);
	wind_up(&take);
	if (failed)
		return failed;
	for (size_t i = 0; i < nr_parts; i++) {
		if (perf->works && child_check(&parts[i].perf, err) < 0)
			return &parts[i];
		note_costs(&parts[i], nr_parts == 1);
	}
	return NULL;
}
