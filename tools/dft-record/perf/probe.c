#include "tools/dft-record/perf/probe.h"

#include "tools/common/message.h"
#include "tools/dft-record/folder.h"
#include "tools/dft-record/take.h"
#include "util/base/alloc.h"

#include <unistd.h>

#define PARANOID_FILE "/proc/sys/kernel/perf_event_paranoid"
#define HIGHEST_USABLE_PARANOIA 2
#define HIGHEST_PARANOIA_FOR_KERNEL 1

#define HAS_PERF "command -v perf"
#define KNOWS_NO_BPF_EVENT "case $(perf record -h 2>&1) in *--no-bpf-event*) ;; *) exit 1; esac"

#define WHAT_IS_LOST "only times and peak memory are measured, not the functions behind them"

struct probe {
	const struct plan *plan;
	struct perf *perf;
	char *path, *log;
};

static bool holds(const struct probe *probe, const char *condition)
{
	struct error ignored;

	return process_run_shell(condition, probe->log, &ignored) == 0;
}

static bool can_record(const struct probe *probe, const struct plan *plan, struct error *err)
{
	bool failed;

	do {
		struct part part = { "/bin/sh -c :", probe->path, probe->log };

		unlink(probe->path);
		failed = take_run(plan, probe->perf, &part, 1, err) != NULL;
	} while (process_was_suspended() && !process_interrupt());
	return !failed;
}

static bool can_record_event(const struct probe *probe, const char *event, struct error *err)
{
	const struct plan plain = { .folder = probe->plan->folder, .event = event };
	struct probe second = *probe;

	/* An error may still name the first log. */
	second.log = must_asprintf("%s/check-event.log", plain.folder);
	bool works = can_record(&second, &plain, err);

	if (works)
		unlink(second.log);
	free(second.log);
	return works;
}

static bool perf_is_forbidden(long *level)
{
	FILE *file = fopen(PARANOID_FILE, "re");
	char text[16] = "0";

	if (file) {
		*level = strtol(fgets(text, sizeof(text), file) ? text : "0", NULL, 10);
		fclose(file);
	}
	return file && *level > HIGHEST_USABLE_PARANOIA && geteuid() != 0;
}

static void explain_refusal(struct error *why)
{
	long level;

	if (perf_is_forbidden(&level))
		error_format(why,
			     "kernel.perf_event_paranoid is %ld, which forbids perf record, "
			     "so " WHAT_IS_LOST "; run: sudo sysctl kernel.perf_event_paranoid=%d",
			     level, HIGHEST_USABLE_PARANOIA);
	else
		error_prepend(why, "perf record fails here, so " WHAT_IS_LOST
				   "; check its permission (sysctl kernel.perf_event_paranoid, or "
				   "CAP_PERFMON in a container)");
}

static int do_without(const struct probe *probe, const char *warning)
{
	probe->perf->works = false;
	if (process_interrupt())
		return -1;
	report_warning(warning);
	return 0;
}

/* Where the kernel may not be sampled, perf would quietly record no switch at all. */
static int check_off_cpu(const struct probe *probe, struct error *err)
{
	struct error ignored;

	if (!probe->plan->off_cpu || can_record_event(probe, "context-switches:k", &ignored))
		return 0;
	return error_set(err,
			 "--off-cpu samples in the kernel, which perf may not do here; run: sudo "
			 "sysctl kernel.perf_event_paranoid=%d",
			 HIGHEST_PARANOIA_FOR_KERNEL);
}

static int examine(const struct probe *probe, struct error *err)
{
	struct error refusal;

	if (process_run_shell(HAS_PERF, probe->log, err) < 0) {
		if (folder_blame_full_disk(probe->plan->folder, err))
			return -1;
		return do_without(probe,
				  "perf is not installed, so " WHAT_IS_LOST
				  "; install it (Debian: linux-perf; Ubuntu: "
				  "linux-tools-generic), or name another recorder with --recorder");
	}
	*probe->perf = (struct perf){ true, holds(probe, KNOWS_NO_BPF_EVENT) };
	if (can_record(probe, probe->plan, err))
		return check_off_cpu(probe, err);
	if (folder_blame_full_disk(probe->plan->folder, err))
		return -1;
	if (!can_record_event(probe, NULL, &refusal)) {
		explain_refusal(&refusal);
		return do_without(probe, refusal.message);
	}
	if (check_off_cpu(probe, err) < 0)
		return -1;
	return error_prefix(err, "perf record works, but not with these options; check -e, -F and "
				 "--call-graph");
}

int probe_perf(const struct plan *plan, struct perf *perf, struct error *err)
{
	const struct probe probe = { plan, perf, must_asprintf("%s/check.data", plan->folder),
				     must_asprintf("%s/check.log", plan->folder) };
	int ret = examine(&probe, err);

	if (ret == 0)
		unlink(probe.log);
	unlink(probe.path);
	free(probe.path);
	free(probe.log);
	return ret;
}
