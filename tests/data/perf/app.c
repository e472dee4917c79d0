/* Needs no library, so that the recordings beside it resolve on any machine. */
static volatile long total;

static void spin(long rounds)
{
	while (rounds--)
		total += rounds;
}

static void parse(int depth)
{
	if (depth)
		parse(depth - 1);
	else
		spin(12000000);
}

static void checksum(void)
{
	for (long i = 0; i < 8000000; i++)
		total ^= i;
	spin(4000000);
}

void run(void)
{
	parse(3);
	checksum();
}

/* Ends the chain of frames as libc's would, calls run(), and exits. */
__asm__(".text; .globl _start; .type _start, @function; _start:\n"
	".cfi_startproc; .cfi_undefined rip\n"
	"xor %ebp, %ebp; call run; mov $60, %eax; xor %edi, %edi; syscall\n"
	".cfi_endproc; .size _start, . - _start");
