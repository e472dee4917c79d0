#include "tools/common/version.h"

#include "util/input/inflater.h"
#include "util/input/shapes.h"

void print_version(FILE *out, const char *program)
{
	fprintf(out, "%s " VERSION "\ninflate: %s\nscanner: %s\n", program, inflater_library,
		shapes_best_matcher() == shapes_match_portable ? "portable" : "AVX2");
}
