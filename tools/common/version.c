#include "tools/common/version.h"

#include "util/io/inflater.h"
#include "util/json/shapes.h"

void print_version(FILE *out, const char *program)
{
	fprintf(out, "%s " VERSION "\ninflate: %s\nscanner: %s\n", program, inflater_library,
		shape_matchers()->name);
}
