#include "tests/unit/support.h"

#include "util/pair/names.h"

static void expect(void (*rename)(struct strbuf *, struct span), const char *const (*cases)[2])
{
	struct strbuf name = { 0 };

	for (; (*cases)[0]; cases++) {
		strbuf_reset(&name);
		rename(&name, span_of((*cases)[0]));
		assert_string_equal(strbuf_str(&name), (*cases)[1] ? (*cases)[1] : (*cases)[0]);
	}
	strbuf_release(&name);
}

static void stable_name(struct strbuf *out, struct span symbol)
{
	symbol_stable_name(out, symbol);
}

/* The demangled names are those of c++filt. */
static void symbols_lose_what_a_build_adds(void **state)
{
	static const char *const cases[][2] = {
		{ "parse.constprop.0.isra.12.cold", "parse" },
		{ "parse.__uniq.1234.llvm.5678", "parse" },
		{ "parse.part.0_[k]", "parse_[k]" },
		{ "read@@GLIBC_2.2.5", "read" },
		{ "_Z1fi.isra.0", "f(int)" },
		{ "f(int) [clone .constprop.0] [clone .cold]", "f(int)" },
		{ "_ZN3app5parse17h0123456789abcdefE.llvm.99", "app::parse" },
		{ "app::parse::h0123456789abcdef", "app::parse" },
		{ "__memmove_avx_unaligned_erms", "memmove" },
		{ "__memcpy_evex_unaligned", "memmove" },
		{ "__strcasecmp_l_avx2", "strcasecmp_l" },
		{ "App$$Lambda$12/0x0000000800c0a000.run", "App$$Lambda.run" },
		{ "void App.lambda$main$3(int)", "void App.lambda$main(int)" },
		{ NULL },
	};

	(void)state;
	expect(stable_name, cases);
}

static void symbols_keep_what_tells_them_apart(void **state)
{
	static const char *const cases[][2] = {
		{ "read@plt" },
		{ "main.func1.2" },
		{ "counter.3" },
		{ "department" },
		{ ".cold" },
		{ "f<int, 3>(double) const" },
		{ "__memcpy_chk" },
		{ "__dct_avx2" },
		{ "__stream_generic_read" },
		{ "main::{lambda()#2}::operator()()" },
		{ "app::h0123" },
		{ "f() [clone .other]" },
		{ NULL },
	};

	(void)state;
	expect(stable_name, cases);
}

static void objects_lose_their_version(void **state)
{
	static const char *const cases[][2] = {
		{ "libz.so.1.2.13", "libz.so" },
		{ "libz3.so.4", "libz3.so" },
		{ "libLLVM-14.so.1", "libLLVM.so" },
		{ "libpython3.11.so.1.0", "libpython.so" },
		{ "libc-2.31.so", "libc.so" },
		{ "_json.cpython-311-x86_64-linux-gnu.so", "_json.so" },
		{ "libgfortran-040039e1.so.5.0.0", "libgfortran.so" },
		{ "bench-0123456789abcdef", "bench" },
		{ "app-2" },
		{ "[kernel.kallsyms]" },
		{ NULL },
	};

	(void)state;
	expect(object_stem, cases);
}

TEST_MAIN(cmocka_unit_test(symbols_lose_what_a_build_adds),
	  cmocka_unit_test(symbols_keep_what_tells_them_apart),
	  cmocka_unit_test(objects_lose_their_version))
