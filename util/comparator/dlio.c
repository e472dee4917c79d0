#include "util/comparator/dlio.h"

/* The lists are of words. A name also matches as the method of any class. */
static const struct {
	bool is_child; /* of the last node that is not */
	const char *label, *categories, *names;
} dlio_nodes[] = {
	{ false, "Pipeline", "pipeline" },
	{ true, "Epoch", NULL, "epoch" },
	{ true, "Train", NULL, "train" },
	{ true, "Evaluate", NULL, "evaluate" },
	{ true, "Test", NULL, "test" },
	{ false, "Data Ingestion", "data dataloader data_loader reader generator" },
	{ true, "Item Loading", "data", "item preprocess" },
	{ true, "Batch Fetch", "dataloader", "fetch" },
	{ true, "Reader", "reader" },
	{ true, "DataLoader", "data_loader" },
	{ true, "Generator", "generator" },
	{ false, "Checkpointing", "checkpoint" },
	{ true, "Save", NULL, "save_checkpoint capture checkpoint save_state" },
	{ true, "Load", NULL, "load_checkpoint restart get_tensor get_tensor_core" },
	{ false, "Compute", "compute ai_framework device" },
	{ true, "Forward/Backward", "compute", "forward backward step" },
	{ true, "Framework", "ai_framework" },
	{ true, "Device Transfer", "device" },
	{ false, "Storage", "storage" },
	{ true, "Read", NULL, "get_data get_node list_objects walk_node isfile" },
	{ true, "Write", NULL, "put_data create_node delete_node create_namespace" },
	{ false, "POSIX/STDIO I/O", "POSIX STDIO" },
	{ true, "Read", NULL,
	  "read pread pread64 readv preadv preadv2 fread recv recvfrom recvmsg" },
	{ true, "Write", NULL,
	  "write pwrite pwrite64 writev pwritev pwritev2 fwrite send sendto sendmsg splice "
	  "sendfile copy_file_range" },
	{ true, "Metadata", NULL,
	  "__fxstat __fxstat64 __lxstat __lxstat64 __xstat __xstat64 access close closedir creat "
	  "creat64 fclose fcntl fopen fopen64 fseek fseeko fseeko64 fstat fstat64 fstatat "
	  "fstatat64 ftell ftello ftello64 ftruncate ftruncate64 link lseek lseek64 mkdir open "
	  "open64 openat openat64 opendir readdir readdir64 readlink remove rename rmdir seek "
	  "stat stat64 unlink" },
	{ true, "Sync", NULL, "fsync fdatasync msync sync" },
	{ false, "Communication", "comm" },
	{ false, "Benchmark", "dlio_benchmark config" },
	{ true, "Lifecycle", "dlio_benchmark", "initialize finalize" },
	{ true, "Checkpoint I/O", "dlio_benchmark",
	  "_checkpoint _checkpoint_read _checkpoint_write" },
	{ true, "Config", "config" },
};

static void add_joined(struct strbuf *out, const char *before, const char *words,
		       const char *separator, const char *after)
{
	strbuf_addf(out, "%s%s", out->len ? " and " : "", before);
	for (; *words; words++)
		strbuf_add(out, *words == ' ' ? span_of(separator) : (struct span){ words, 1 });
	strbuf_addstr(out, after);
}

int add_dlio_nodes(struct comparator_plan *plan, const char *outer,
		   const struct node_settings *settings, struct error *err)
{
	struct strbuf filter = { 0 };
	size_t parent = NO_NODE;
	int ret = 0;

	for (size_t i = 0; i < ARRAY_SIZE(dlio_nodes) && !ret; i++) {
		strbuf_reset(&filter);
		if (dlio_nodes[i].categories)
			add_joined(&filter, "cat in [\"", dlio_nodes[i].categories, "\", \"",
				   "\"]");
		if (dlio_nodes[i].names)
			add_joined(&filter, "name ~ \"^(.*[.])?(", dlio_nodes[i].names, "|",
				   ")$\"");
		ret = comparator_plan_add(plan, dlio_nodes[i].label,
					  dlio_nodes[i].is_child ? parent : NO_NODE,
					  strbuf_str(&filter), outer, settings, err);
		if (!dlio_nodes[i].is_child)
			parent = i;
	}
	strbuf_release(&filter);
	return ret;
}
