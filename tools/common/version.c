#include "tools/common/version.h"

#include "util/io/inflater.h"
#include "util/json/shapes.h"

void print_version(FILE *out, const char *program)
{
	fprintf(out, "%s " VERSION "\ninflate: %s\nscanner: %s\n", program, inflater_library,
		shapes_best_matcher() == shapes_match_portable ? "portable" : "AVX2");
}
