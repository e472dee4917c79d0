#include "tools/dft-record/manifest.h"

#include "util/base/alloc.h"

#include <cJSON.h>
#include <errno.h>
#include <math.h>
#include <unistd.h>

#define MANIFEST_VERSION 1

static const char *const cost_names[NR_RUN_COSTS] = {
	[COST_WALL_TIME] = "wall_time",
	[COST_USER_TIME] = "user_time",
	[COST_SYSTEM_TIME] = "system_time",
	[COST_PEAK_MEMORY] = "peak_memory",
};

static cJSON *describe_run(const struct recorded_run *run)
{
	cJSON *object = cJSON_CreateObject();

	if (run->path)
		cJSON_AddStringToObject(object, "path", run->path);
	for (int cost = 0; cost < NR_RUN_COSTS; cost++)
		if (!isnan(run->costs[cost]))
			cJSON_AddNumberToObject(object, cost_names[cost], (double)run->costs[cost]);
	return object;
}

static cJSON *describe(const struct manifest *manifest, const struct plan *plan)
{
	cJSON *root = cJSON_CreateObject();

	cJSON_AddNumberToObject(root, "version", MANIFEST_VERSION);
	cJSON_AddItemToObject(
		root, "commands",
		cJSON_CreateStringArray((const char *const *)plan->commands.at, NR_SIDES));
	if (plan->labels[0])
		cJSON_AddItemToObject(root, "labels",
				      cJSON_CreateStringArray(plan->labels, NR_SIDES));
	cJSON_AddBoolToObject(root, "duet", plan->duet);
	cJSON_AddBoolToObject(root, "off_cpu", manifest->off_cpu);
	cJSON_AddNumberToObject(root, "look", (double)manifest->look);
	for (int side = 0; side < NR_SIDES; side++) {
		cJSON *runs = cJSON_AddArrayToObject(root, side_name(side));

		array_for_each(run, &manifest->runs[side])
			cJSON_AddItemToArray(runs, describe_run(run));
	}
	return root;
}

/* An atomic_file would take over the signals that must reach the commands. */
static int replace_file(const char *path, const char *text, struct error *err)
{
	char *draft = must_asprintf("%s.new", path);
	FILE *file = fopen(draft, "we");
	bool written = file && fprintf(file, "%s\n", text) > 0;
	int ret = 0;

	if ((file && fclose(file)) || !written || rename(draft, path) < 0) {
		ret = error_set(err, "cannot write '%s': %s", path, strerror(errno));
		unlink(draft);
	}
	free(draft);
	return ret;
}

int manifest_write(const struct manifest *manifest, const struct plan *plan, struct error *err)
{
	char *path = must_asprintf("%s/record.json", plan->folder);
	cJSON *root = describe(manifest, plan);
	char *text = must_alloc(cJSON_Print(root));
	int ret = replace_file(path, text, err);

	cJSON_free(text);
	cJSON_Delete(root);
	free(path);
	return ret;
}

void manifest_release(struct manifest *manifest)
{
	for (int side = 0; side < NR_SIDES; side++) {
		array_for_each(run, &manifest->runs[side])
			free(run->path);
		array_release(&manifest->runs[side]);
	}
}
