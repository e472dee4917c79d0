#include "tools/common/message.h"
#include "tools/dft-diff/command.h"

int main(int argc, char **argv)
{
	struct registry registry;
	struct error err;
	int status = STATUS_ERROR;

	if (registry_init(&registry, &err) < 0)
		report_error(&err);
	else
		status = dft_diff(argc, argv, &registry);
	registry_release(&registry);
	return status;
}
