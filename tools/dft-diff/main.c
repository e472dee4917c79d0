#include "tools/dft-diff/command.h"

int main(int argc, char **argv)
{
	return dft_diff_main(argc, argv);
}
